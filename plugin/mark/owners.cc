/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks for a G1WB_OBJECT in the write's own expression. It never guesses. */
#include "mark/owners.h"

#include "types/annotations.h"

namespace g1wb {

tree certain_owner(const write &store) {
  tree object = NULL_TREE;
  for (tree part = store.lvalue; handled_component_p(part);) {
    part = TREE_OPERAND(part, 0);
    if (is_object_type(TREE_TYPE(part)))
      object = part;
  }
  if (object)
    return build_fold_addr_expr(object);
  /* memcpy(t, from, n) with a larger or unknown n may go on into the next object. */
  tree type = store.slots.type;
  bool is_one_object = store.slots.where != NEAR && store.slots.offset == 0 && !store.untyped &&
                       is_object_type(type) && TREE_CODE(store.size) == INTEGER_CST &&
                       tree_int_cst_le(store.size, TYPE_SIZE_UNIT(type));
  return is_one_object ? store.address : NULL_TREE;
}

} // namespace g1wb
