/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "destinations.h"

#include "annotations.h"
#include "arguments.h"
#include "slots.h"
#include "writers.h"

namespace g1wb {

namespace {

/* The space keeps a program from spelling it. */
const char DESTINATION[] = "g1wb destination";

tree (*target_convert_to_type)(tree, tree);

/* A TREE_LIST of the shields that folding may have copied, as it does what has no side effect. */
tree shields;

bool points_to_references(tree type) {
  return POINTER_TYPE_P(type) && holds_references(TREE_TYPE(type));
}

/* Whether memory that is only known by this type may hold anything. */
bool is_raw_storage(tree type) {
  type = strip_array_types(type);
  return !COMPLETE_TYPE_P(type) || int_size_in_bytes(type) == 1;
}

/* Finds what keeps an expression from being part of a static initialiser. */
tree find_run_time_value(tree *node, int *walk_subtrees, void *) {
  if (TREE_CONSTANT(*node) || TYPE_P(*node)) {
    *walk_subtrees = 0;
    return NULL_TREE;
  }
  bool is_variable = TREE_CODE(*node) == PARM_DECL || VAR_P(*node);
  if (is_variable && is_global_var(*node))
    is_variable = !TREE_READONLY(*node) && !AGGREGATE_TYPE_P(TREE_TYPE(*node));
  return is_variable || TREE_SIDE_EFFECTS(*node) ? *node : NULL_TREE;
}

bool derives_from_type(tree pointer, tree type) {
  std::vector<tree> sources = pointer_sources(pointer);
  return TREE_TYPE(pointer) == type || (sources.size() == 1 && derives_from_type(sources[0], type));
}

tree convert_to_type(tree type, tree value) {
  if (!current_function_decl || !POINTER_TYPE_P(type) || seen_error() || !unit_has_references())
    return target_convert_to_type(type, value);
  tree from = TREE_TYPE(value);
  bool same_space =
      POINTER_TYPE_P(from) && TYPE_ADDR_SPACE(TREE_TYPE(from)) == TYPE_ADDR_SPACE(TREE_TYPE(type));
  /* Under tag=all, memory of unknown type gets a barrier anyway. */
  bool gains = points_to_references(type) && !points_to_references(from) &&
               (options.tag == TAG_ANNOTATED || (same_space && !is_raw_storage(TREE_TYPE(from))));

  /* A SAVE_EXPR is opaque to folding. This one claims no side effect, and is gone before GIMPLE. */
  if (gains && (same_space || can_be_reference(from)) && !derives_from_type(value, type) &&
      walk_tree_without_duplicates(&value, find_run_time_value, NULL)) {
    tree shield = build1(SAVE_EXPR, type, build1(NOP_EXPR, type, value));
    if (!TREE_SIDE_EFFECTS(shield))
      shields = tree_cons(NULL_TREE, shield, shields);
    return shield;
  }
  /* A cast of a constant has to stay constant. An argument's own conversion is not folded again,
     so leaving that one unfolded keeps the cast. */
  if (same_space && VOID_TYPE_P(TREE_TYPE(type)) && points_to_references(from) &&
      TREE_CODE(value) != SAVE_EXPR)
    return build1(NOP_EXPR, type, value);
  return target_convert_to_type(type, value);
}

/* For a write of SIZE bytes at MEMBER, which holds no reference: the object around it whose slots
   the write may reach. */
tree reachable_container(tree member, tree size) {
  bool may_overrun = true;
  for (tree inner = member; handled_component_p(inner); inner = TREE_OPERAND(inner, 0)) {
    tree type = TREE_TYPE(inner);
    if (TREE_CODE(size) == INTEGER_CST && TYPE_SIZE_UNIT(type) &&
        TREE_CODE(TYPE_SIZE_UNIT(type)) == INTEGER_CST)
      may_overrun &= tree_int_cst_lt(TYPE_SIZE_UNIT(type), size);
    else
      may_overrun &= TREE_CODE(type) != ARRAY_TYPE;
    tree container = TREE_TYPE(TREE_OPERAND(inner, 0));
    if (holds_references(container) && (may_overrun || TREE_CODE(container) == UNION_TYPE))
      return container;
  }
  return NULL_TREE;
}

/* How many local variables are followed back to their initialisers. */
const int MOST_VARIABLES = 8;

destination describe(tree pointer, tree size, int variables = 0) {
  tree type = TREE_TYPE(pointer);
  bool is_address = TREE_CODE(pointer) == ADDR_EXPR;
  tree pointee = POINTER_TYPE_P(type) ? TREE_TYPE(type) : void_type_node;
  if (is_address && !holds_references(pointee))
    pointee = TREE_TYPE(TREE_OPERAND(pointer, 0));
  if (holds_references(pointee))
    return {strip_array_types(pointee), true};
  if (is_address)
    if (tree container = reachable_container(TREE_OPERAND(pointer, 0), size))
      return {container, false};

  std::vector<tree> sources = pointer_sources(pointer);
  bool unknown = sources.empty() && options.tag != TAG_ANNOTATED;
  /* A local variable may have changed since, but it may not. */
  bool is_guess = VAR_P(pointer) && !is_global_var(pointer) && DECL_INITIAL(pointer) &&
                  variables++ < MOST_VARIABLES;
  if (is_guess)
    sources.push_back(DECL_INITIAL(pointer));
  bool is_offset = BINARY_CLASS_P(pointer);
  for (tree source : sources) {
    destination found = describe(source, is_offset ? error_mark_node : size, variables);
    if (found.type && found.type != void_type_node)
      return {found.type, found.exact && sources.size() == 1 && !is_offset && !is_guess};
    unknown |= found.type == void_type_node;
  }
  bool too_small = tree_fits_shwi_p(size) && tree_to_shwi(size) < word_size();
  return {unknown && is_raw_storage(pointee) && !too_small ? void_type_node : NULL_TREE, false};
}

void record(tree *argument, tree size) {
  destination found = describe(*argument, size);
  if (!found.type)
    return;
  tree carrier = create_tmp_var_raw(TYPE_MAIN_VARIANT(TREE_TYPE(*argument)));
  DECL_ATTRIBUTES(carrier) = build_tree_list(get_identifier(DESTINATION),
                                             build_tree_list(size_int(found.exact), found.type));
  *argument = build4(TARGET_EXPR, TREE_TYPE(carrier), carrier, *argument, NULL_TREE, NULL_TREE);
  TREE_SIDE_EFFECTS(*argument) = 1;
}

/* The gimplifier turns the assignment of an object of variable size into memcpy or memset. */
void record_in_assignment(tree assignment) {
  tree &target = TREE_OPERAND(assignment, 0);
  tree type = TREE_TYPE(target);
  if (!holds_references(type) || int_size_in_bytes(type) >= 0 || DECL_P(target) ||
      TREE_CODE(TREE_OPERAND(assignment, 1)) == CALL_EXPR)
    return;
  tree address = build1(ADDR_EXPR, build_pointer_type(type), target);
  record(&address, TYPE_SIZE_UNIT(type));
  target = build1(INDIRECT_REF, type, address);
  TREE_SIDE_EFFECTS(target) = 1;
}

tree record_in_expression(tree *node, int *, void *) {
  if (TREE_CODE(*node) == MODIFY_EXPR)
    record_in_assignment(*node);
  writer_call call;
  for (tree *argument : writer_destinations(*node, &call))
    record(argument, call.size);
  return NULL_TREE;
}

} // namespace

const ggc_root_tab shield_roots[] = {
    {&shields, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

void drop_shields() {
  for (; shields; shields = TREE_CHAIN(shields))
    TREE_SET_CODE(TREE_VALUE(shields), NOP_EXPR);
}

void shield_casts() {
  target_convert_to_type = targetm.convert_to_type;
  targetm.convert_to_type = convert_to_type;
}

void record_destinations(tree function) {
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), record_in_expression, NULL);
}

bool is_known_destination(tree pointer, tree size) {
  return TREE_CODE(pointer) == TARGET_EXPR || describe(pointer, size).type;
}

destination take_destination(tree argument) {
  tree attribute = VAR_P(argument) ? annotation(argument, DESTINATION) : NULL_TREE;
  if (!attribute)
    return {};
  DECL_ATTRIBUTES(argument) = NULL_TREE; /* front-end types must not reach LTO's output */
  tree record = TREE_VALUE(attribute);
  return {TREE_VALUE(record), integer_onep(TREE_PURPOSE(record))};
}

std::vector<tree> pointer_sources(tree pointer) {
  switch (TREE_CODE(pointer)) {
  CASE_CONVERT:
  case VIEW_CONVERT_EXPR:
  case NON_LVALUE_EXPR:
  case SAVE_EXPR:
  case POINTER_PLUS_EXPR:
  case PLUS_EXPR:
  case BIT_AND_EXPR:
    return {TREE_OPERAND(pointer, 0)};
  case COMPOUND_EXPR:
    return {TREE_OPERAND(pointer, 1)};
  case COND_EXPR:
    return {TREE_OPERAND(pointer, 1), TREE_OPERAND(pointer, 2)};
  case CALL_EXPR: /* G1WB_UNCHECKED is the one that assumes nothing */
    if (get_callee_fndecl(pointer) &&
        fndecl_built_in_p(get_callee_fndecl(pointer), BUILT_IN_ASSUME_ALIGNED) &&
        !integer_onep(CALL_EXPR_ARG(pointer, 1)))
      return {CALL_EXPR_ARG(pointer, 0)};
    return {};
  default:
    return {};
  }
}

} // namespace g1wb
