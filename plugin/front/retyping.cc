/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each use of a member the annotations that the member has now. */
#include "front/retyping.h"

#include "base/walks.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* Returns whether the type of LVALUE has changed. */
bool retype(tree lvalue) {
  if (!handled_component_p(lvalue))
    return false;
  tree inner = TREE_OPERAND(lvalue, 0);
  retype(inner);
  bool is_member = TREE_CODE(lvalue) == COMPONENT_REF;
  if (!is_member && TREE_CODE(lvalue) != ARRAY_REF)
    return false;
  tree declared = is_member ? TREE_TYPE(TREE_OPERAND(lvalue, 1)) : TREE_TYPE(TREE_TYPE(inner));
  bool is_changed = false;
  for (const char *name : {ATTR_REF, ATTR_OWNED}) {
    tree now = annotation(strip_array_types(declared), name);
    tree before = annotation(strip_array_types(TREE_TYPE(lvalue)), name);
    if (now && !(before && attribute_value_equal(now, before)) &&
        can_be_reference(strip_array_types(TREE_TYPE(lvalue)))) {
      TREE_TYPE(lvalue) = annotate(TREE_TYPE(lvalue), now);
      is_changed = true;
    }
  }
  return is_changed;
}

void visit(tree &node) {
  if (TREE_CODE(node) != ADDR_EXPR) {
    retype(node);
  } else if (retype(TREE_OPERAND(node, 0))) {
    /* `void **p = &t->next` has the conversion now that escapes/ looks for. */
    tree address =
        build1_loc(EXPR_LOCATION(node), ADDR_EXPR,
                   build_pointer_type(TREE_TYPE(TREE_OPERAND(node, 0))), TREE_OPERAND(node, 0));
    node = build1_loc(EXPR_LOCATION(node), NOP_EXPR, TREE_TYPE(node), address);
  }
}

} // namespace

void retype_members_in(tree function) {
  for_each_node(DECL_SAVED_TREE(function), visit);
}

} // namespace g1wb
