/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Declares the marker functions, and writes and reads their calls. */
#include "mark/marker.h"

#include "base/externals.h"
#include "base/function-scope.h"
#include "report/report.h"

namespace g1wb {

namespace {

const char SLOT_MARKER[] = "__g1wb_barrier_slot";
const char RANGE_MARKER[] = "__g1wb_barrier_range";
const char UNTYPED_MARKER[] = "__g1wb_barrier_untyped";
const char UNTYPED_SLOT_MARKER[] = "__g1wb_barrier_untyped_slot";
const char YOUNG_MARKER[] = "__g1wb_young";
const char ROOTS_MARKER[] = "__g1wb_roots";

enum { ADDRESS_ARG, OPERAND_ARG, NONZERO_ARG, SETTINGS_ARG, SITE_ARG, STRIDE_ARG };

/* The inliner estimates the size of a call from its arguments. With only the five above it would
   think a barrier a third of its real size, and inline too much. So a marker gets this many zeros
   too. */
const int PADDING_ARGUMENTS = 6;

static_assert(sizeof(marker_settings) == sizeof(unsigned), "the settings travel as one integer");

/* SPEC tells GCC what the call does with its arguments; attr-fnspec.h explains the letters. */
tree marker_function(const char *name, tree type, const char *spec) {
  if (tree known = find_external(name))
    return known;
  auto attribute = [](const char *key, const char *text, size_t length) {
    return build_tree_list(get_identifier(key), build_tree_list(NULL, build_string(length, text)));
  };
  tree function = declare_external_function(
      name, build_type_attribute_variant(type, attribute("fn spec", spec, strlen(spec))), false);
  /* Under LTO, a link without the plugin lowers no marker. A shared library would then link in
     silence, with the marker as an undefined symbol. This attribute makes that an error. */
  static const char message[] = "g1wb: link with -fplugin=g1wb.so too when using -flto";
  DECL_ATTRIBUTES(function) =
      chainon(attribute("error", message, sizeof message), DECL_ATTRIBUTES(function));
  return function;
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
  bool is_slot = settings.shape == ONE_SLOT;
  tree address_type = is_slot ? build_pointer_type(ptr_type_node) : ptr_type_node;
  tree operand_type = is_slot ? ptr_type_node : size_type_node;
  tree type = build_varargs_function_type_list(void_type_node, address_type, operand_type,
                                               boolean_type_node, unsigned_type_node, ptr_type_node,
                                               NULL_TREE);
  tree function = is_slot ? marker_function(settings.untyped ? UNTYPED_SLOT_MARKER : SLOT_MARKER,
                                            type, ".cRtX X X X ")
                          : marker_function(settings.untyped ? UNTYPED_MARKER : RANGE_MARKER, type,
                                            ".cR2. X X X ");

  operand = fold_convert(operand_type, operand);
  /* Without optimisation nothing would fold the comparison, or delete it. */
  tree nonzero = is_slot && optimize && settings.elide
                     ? fold_build2(NE_EXPR, boolean_type_node, operand, null_pointer_node)
                     : NULL_TREE;
  std::vector<tree> arguments = {fold_convert(address_type, address), operand,
                                 nonzero ? nonzero : boolean_false_node, pack(settings), site};
  if (is_slot && !optimize_size)
    arguments.insert(arguments.end(), PADDING_ARGUMENTS, integer_zero_node);
  return build_call_expr_loc_array(input_location, function, arguments.size(), arguments.data());
}

tree build_loop_marker(marker_settings settings, tree begin, tree size, HOST_WIDE_INT stride,
                       bool is_never_empty, tree site) {
  settings.merged = true;
  tree plain = build_marker(settings, begin, size, site);
  return build_call_expr(get_callee_fndecl(plain), STRIDE_ARG + 1,
                         CALL_EXPR_ARG(plain, ADDRESS_ARG), CALL_EXPR_ARG(plain, OPERAND_ARG),
                         constant_boolean_node(is_never_empty, boolean_type_node), pack(settings),
                         site, size_int(stride));
}

HOST_WIDE_INT marker::stride() const {
  return settings.merged ? tree_to_shwi(gimple_call_arg(call, STRIDE_ARG)) : word_size();
}

bool is_marker_function(tree function) {
  return strcmp(name_of(function), SLOT_MARKER) == 0 ||
         strcmp(name_of(function), RANGE_MARKER) == 0 || is_untyped_marker_function(function);
}

bool is_untyped_marker_function(tree function) {
  return strcmp(name_of(function), UNTYPED_MARKER) == 0 ||
         strcmp(name_of(function), UNTYPED_SLOT_MARKER) == 0;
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
