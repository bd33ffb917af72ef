/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares two pointer or function types, level by level. */
#include "escapes/conversions.h"

#include "base/arguments.h"
#include "types/slots.h"

namespace g1wb {

bool differ_in_hook_set(tree slot_type, tree other) {
  return chosen_barrier().calls_hooks() && is_slot_type(other) &&
         hook_set_of(slot_type) != hook_set_of(other);
}

hazard hazard_of_conversion(tree from, tree to) {
  if (!POINTER_TYPE_P(from) || !POINTER_TYPE_P(to) || VOID_TYPE_P(TREE_TYPE(to)))
    return NO_HAZARD;
  from = strip_array_types(TREE_TYPE(from));
  to = strip_array_types(TREE_TYPE(to));
  if (!is_slot_type(from))
    return hazard_of_conversion(from, to);
  if (TYPE_READONLY(to))
    return NO_HAZARD;
  return !holds_references(to)          ? PLAIN_WRITE
         : differ_in_hook_set(from, to) ? OTHER_HOOK_SET
                                        : NO_HAZARD;
}

hazard hazard_of_call(tree actual, tree declared) {
  tree taken = TYPE_ARG_TYPES(actual);
  for (tree given = TYPE_ARG_TYPES(declared); given && taken; given = TREE_CHAIN(given)) {
    if (hazard found = hazard_of_conversion(TREE_VALUE(given), TREE_VALUE(taken)))
      return found;
    taken = TREE_CHAIN(taken);
  }
  return hazard_of_conversion(TREE_TYPE(actual), TREE_TYPE(declared));
}

} // namespace g1wb
