/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Wraps each conversion that makes a pointer to roots out of another. */
#include "front/heap-roots.h"

#include "base/arguments.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

bool leads_to_roots(tree type) {
  return POINTER_TYPE_P(type) && holds_roots(TREE_TYPE(type));
}

bool may_be_in_heap(tree pointer) {
  STRIP_NOPS(pointer);
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return !DECL_P(get_base_address(TREE_OPERAND(pointer, 0)));
  tree callee = TREE_CODE(pointer) == CALL_EXPR ? get_callee_fndecl(pointer) : NULL_TREE;
  return !TREE_CONSTANT(pointer) &&
         !(callee && fndecl_built_in_p(callee) && DECL_IS_MALLOC(callee));
}

/* CONVERSION gives its operand to the collector first. */
void expose(tree conversion) {
  tree &operand = TREE_OPERAND(conversion, 0);
  if (!may_be_in_heap(operand))
    return;
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(operand));
  tree copy = create_tmp_var_raw(type);
  HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(TREE_TYPE(conversion)));
  tree call = chosen_barrier().exposure_of_roots(copy, size_int(MAX(size, 0)));
  if (!call)
    return;
  tree first = build4(TARGET_EXPR, type, copy, operand, NULL_TREE, NULL_TREE);
  TREE_SIDE_EFFECTS(first) = 1;
  operand = build2(COMPOUND_EXPR, type, build2(COMPOUND_EXPR, void_type_node, first, call), copy);
}

bool is_from_other_type(tree value) {
  return CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(value)) &&
         !same_pointee(TREE_TYPE(TREE_OPERAND(value, 0)), TREE_TYPE(value));
}

tree collect_conversion(tree *node, int *, void *data) {
  std::vector<tree> *conversions = static_cast<std::vector<tree> *>(data);
  if (is_from_other_type(*node) && leads_to_roots(TREE_TYPE(*node)) &&
      !leads_to_roots(TREE_TYPE(TREE_OPERAND(*node, 0))))
    conversions->push_back(*node);
  /* `vm->stack = allocate(size)`, where that member is a G1WB_ROOTS pointer. */
  if (TREE_CODE(*node) == MODIFY_EXPR &&
      annotation(TREE_TYPE(TREE_OPERAND(*node, 0)), ATTR_ROOTS) &&
      is_from_other_type(TREE_OPERAND(*node, 1)) && !leads_to_roots(TREE_TYPE(*node)))
    conversions->push_back(TREE_OPERAND(*node, 1));
  return NULL_TREE;
}

} // namespace

void expose_roots_in_heap(tree function) {
  if (!unit_has_roots() || has_barriers_off(function))
    return;
  std::vector<tree> conversions;
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), collect_conversion, &conversions);
  for (tree conversion : conversions)
    expose(conversion);
}

} // namespace g1wb
