/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Declares the marker functions, and writes and reads their calls. */
#include "mark/marker.h"

#include "base/externals.h"
#include "base/function-scope.h"
#include "base/lvalues.h"
#include "base/walks.h"
#include "report/report.h"

namespace g1wb {

namespace {

const char MARKER_PREFIX[] = "__g1wb_barrier_";
const char UNTYPED_PREFIX[] = "__g1wb_barrier_untyped_";
const char YOUNG_MARKER[] = "__g1wb_young";
const char ROOTS_MARKER[] = "__g1wb_roots";

enum { ADDRESS_ARG, OPERAND_ARG, NONZERO_ARG, SETTINGS_ARG, SITE_ARG };

/* GCC estimates the size of a call from its arguments. With only the five above it would think a
   barrier a third of its real size, and unroll too much. So a weighed marker has this many more. */
const int PADDING_ARGUMENTS = 6;

static_assert(sizeof(marker_settings) == sizeof(unsigned), "the settings travel as one integer");

tree attribute(const char *key, const char *text, size_t length) {
  return build_tree_list(get_identifier(key), build_tree_list(NULL, build_string(length, text)));
}

/* SPEC tells GCC what the call does with its arguments; attr-fnspec.h explains the letters. GCC
   counts a call as nothing if it is of certain builtins, and only the expander knows more of this
   one.
 */
tree marker_function(const char *name, tree type, const char *spec, bool is_weightless = true) {
  if (tree known = find_external(name))
    return known;
  tree function = declare_external_function(
      name, build_type_attribute_variant(type, attribute("fn spec", spec, strlen(spec))), false);
  if (is_weightless)
    set_decl_built_in_function(function, BUILT_IN_NORMAL, BUILT_IN_FROB_RETURN_ADDR);
  return function;
}

tree barrier_function(marker_settings settings, bool is_weightless) {
  bool is_slot = settings.shape == ONE_SLOT;
  tree type = build_varargs_function_type_list(
      void_type_node, is_slot ? build_pointer_type(ptr_type_node) : ptr_type_node,
      is_slot ? ptr_type_node : size_type_node, boolean_type_node, unsigned_type_node,
      ptr_type_node, NULL_TREE);
  std::string name = std::string(settings.untyped ? UNTYPED_PREFIX : MARKER_PREFIX) +
                     (is_slot ? "slot" : "range") + (is_weightless ? "" : "_weighed");
  return marker_function(name.c_str(), type, is_slot ? ".cRtX X X " : ".cR2. X X X ",
                         is_weightless);
}

tree pack(marker_settings settings) {
  settings.version = MARKER_VERSION;
  unsigned packed;
  memcpy(&packed, &settings, sizeof packed);
  return build_int_cst(unsigned_type_node, packed);
}

marker_settings unpack(const gcall *marker) {
  gcc_assert(gimple_call_num_args(marker) > SETTINGS_ARG &&
             tree_fits_uhwi_p(gimple_call_arg(marker, SETTINGS_ARG)));
  unsigned packed = tree_to_uhwi(gimple_call_arg(marker, SETTINGS_ARG));
  marker_settings settings;
  memcpy(&settings, &packed, sizeof packed);
  if (settings.version != MARKER_VERSION)
    fatal_error(gimple_location(marker),
                "g1wb: this was built for LTO with another release than %s; rebuild all objects "
                "and libraries with one release",
                G1WB_RELEASE);
  return settings;
}

/* Everything rests on how GCC reads the fn spec, whose letters have changed between its versions.
   If the marker did not read its slot, GCC could move the store past it. If it had no side effect,
   GCC would delete it. */
void check_how_gcc_sees(const gcall *marker) {
  attr_fnspec spec = gimple_call_fnspec(marker);
  gcc_assert(spec.known_p() && spec.arg_specified_p(ADDRESS_ARG));
  gcc_assert(spec.arg_maybe_read_p(ADDRESS_ARG) && !spec.arg_maybe_written_p(ADDRESS_ARG));
  gcc_assert(!spec.global_memory_written_p());
  gcc_assert(gimple_has_side_effects(marker) && gimple_call_nothrow_p(const_cast<gcall *>(marker)));
  gcc_assert(gimple_call_num_args(marker) > SITE_ARG);
}

} // namespace

tree build_marker(marker_settings settings, tree address, tree operand, tree site) {
  tree function = barrier_function(settings, true);
  tree types = TYPE_ARG_TYPES(TREE_TYPE(function));
  return build_call_expr_loc(input_location, function, SITE_ARG + 1,
                             fold_convert(TREE_VALUE(types), address),
                             fold_convert(TREE_VALUE(TREE_CHAIN(types)), operand),
                             boolean_false_node, pack(settings), site);
}

static void weigh(marker light) {
  gimple_stmt_iterator position = gsi_for_stmt(light.call);
  if (light.settings.rereads) {
    tree type = light.settings.may_be_unaligned ? build_aligned_type(ptr_type_node, BITS_PER_UNIT)
                                                : ptr_type_node;
    tree slot = raw_memory(type, unshare_expr(light.address));
    silence_warnings(slot);
    gassign *load = gimple_build_assign(light.operand = make_ssa_name(ptr_type_node), slot);
    gimple_set_vuse(load, gimple_vuse(light.call));
    gimple_set_location(load, gimple_location(light.call));
    gsi_insert_before(&position, load, GSI_SAME_STMT);
    light.settings.rereads = false;
  }
  /* Without optimisation nothing would fold the comparison, or delete it. */
  if (light.is_post_slot() && light.settings.elide && !light.settings.fast && optimize)
    light.nonzero = force_gimple_operand_gsi(&position,
                                             fold_build2(NE_EXPR, boolean_type_node,
                                                         unshare_expr(light.operand),
                                                         build_zero_cst(TREE_TYPE(light.operand))),
                                             true, NULL_TREE, true, GSI_SAME_STMT);
  auto_vec<tree> arguments;
  for (tree one : {light.address, light.operand, light.nonzero, pack(light.settings), light.site})
    arguments.safe_push(one);
  for (int i = 0; i < PADDING_ARGUMENTS && light.settings.shape == ONE_SLOT && !optimize_size; i++)
    arguments.safe_push(integer_zero_node);
  gcall *weighed = gimple_build_call_vec(barrier_function(light.settings, false), arguments);
  gimple_call_copy_flags(weighed, light.call);
  gimple_move_vops(weighed, light.call);
  gsi_replace(&position, weighed, false);
}

unsigned weigh_markers(function *fun) {
  marker barrier;
  for (gimple *statement : statements_in(fun))
    if (read_marker(statement, &barrier) && fndecl_built_in_p(gimple_call_fndecl(barrier.call)))
      weigh(barrier);
  return 0;
}

void forbid_unlowered_markers() {
  static const char message[] = "g1wb: link with -fplugin=g1wb.so too when using -flto";
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (is_marker_function(node->decl) || strcmp(name_of(node->decl), YOUNG_MARKER) == 0 ||
        strcmp(name_of(node->decl), ROOTS_MARKER) == 0)
      DECL_ATTRIBUTES(node->decl) =
          chainon(attribute("error", message, sizeof message), DECL_ATTRIBUTES(node->decl));
}

tree build_loop_marker(marker_settings settings, tree begin, tree size, bool is_never_empty,
                       tree site) {
  settings.merged = true;
  tree plain = build_marker(settings, begin, size, site);
  return build_call_expr(barrier_function(settings, false), SITE_ARG + 1,
                         CALL_EXPR_ARG(plain, ADDRESS_ARG), CALL_EXPR_ARG(plain, OPERAND_ARG),
                         constant_boolean_node(is_never_empty, boolean_type_node), pack(settings),
                         site);
}

bool is_marker_function(tree function) {
  return has_prefix(name_of(function), MARKER_PREFIX);
}

bool is_untyped_marker_function(tree function) {
  return has_prefix(name_of(function), UNTYPED_PREFIX);
}

void update_settings(const marker &barrier) {
  gimple_call_set_arg(barrier.call, SETTINGS_ARG, pack(barrier.settings));
}

bool read_marker(gimple *statement, marker *found) {
  gcall *call = dyn_cast<gcall *>(statement);
  if (!call || !is_marker_function(gimple_call_fndecl(call)))
    return false;
  marker_settings settings = unpack(call);
  check_how_gcc_sees(call);
  *found = {call,
            settings,
            gimple_call_arg(call, ADDRESS_ARG),
            gimple_call_arg(call, OPERAND_ARG),
            gimple_call_arg(call, NONZERO_ARG),
            gimple_call_arg(call, SITE_ARG)};
  return true;
}

void retire_marker(gimple *statement, tree site, reason why) {
  if (site)
    report_marker(statement, site, why);
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  bool ends_block = stmt_ends_bb_p(statement);
  unlink_stmt_vdef(statement);
  gsi_remove(&position, true);
  release_defs(statement);
  if (ends_block)
    remove_edges_of_call(gsi_bb(position));
}

tree build_young_marker(tree object) {
  tree type = build_function_type_list(ptr_type_node, ptr_type_node, NULL_TREE);
  tree call = build_call_expr_loc(input_location, marker_function(YOUNG_MARKER, type, "1cR "), 1,
                                  fold_convert(ptr_type_node, object));
  return fold_convert(TREE_TYPE(object), call);
}

tree build_roots_marker(tree pointer) {
  tree type = build_function_type_list(ptr_type_node, ptr_type_node, NULL_TREE);
  tree function = marker_function(ROOTS_MARKER, type, "1c. ");
  TREE_READONLY(function) = 1;
  return fold_convert(TREE_TYPE(pointer),
                      build_call_expr(function, 1, fold_convert(ptr_type_node, pointer)));
}

bool is_roots_marker(const gimple *statement) {
  return is_gimple_call(statement) &&
         strcmp(name_of(gimple_call_fndecl(statement)), ROOTS_MARKER) == 0;
}

bool is_young_marker(const gimple *statement) {
  return is_gimple_call(statement) &&
         strcmp(name_of(gimple_call_fndecl(statement)), YOUNG_MARKER) == 0;
}

} // namespace g1wb
