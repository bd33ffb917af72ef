/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks for a G1WB_OBJECT in the write's own expression. It never guesses. */
#include "mark/owners.h"

#include "types/annotations.h"

namespace g1wb {

tree certain_owner(const write &store) {
  if (tree object = enclosing_object(store.lvalue))
    return build_fold_addr_expr(object);
  /* memcpy(t, from, n) with a larger or unknown n may go on into the next object. */
  tree type = store.slots.type;
  bool is_one_object = store.slots.where != NEAR && store.slots.offset == 0 && !store.untyped &&
                       is_object_type(type) && TREE_CODE(store.size) == INTEGER_CST &&
                       tree_int_cst_le(store.size, TYPE_SIZE_UNIT(type));
  return is_one_object ? store.address : NULL_TREE;
}

} // namespace g1wb
