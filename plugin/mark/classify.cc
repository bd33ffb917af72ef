/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reasons for no barrier that can be seen in the source. */
#include "mark/classify.h"

#include "base/arguments.h"
#include "types/annotations.h"
#include "types/description.h"

namespace g1wb {

namespace {

/* A copy's lvalue is only what its pointer was made from. `memcpy((ref *)(vm + 1), from, n)` writes
   behind the struct, so there the copy's own type must show the roots. */
bool is_within_roots(const write &store) {
  bool is_member = is_member_of_roots(store.lvalue);
  /* `continuation->saved = *vm` may be a copy of the roots into an object in the heap. */
  if (!is_member && handled_component_p(store.lvalue))
    return false;
  if (!is_gimple_call(store.where.statement))
    return is_member || is_roots_type(TREE_TYPE(store.lvalue));
  if (store.is_lent)
    return is_member;
  if (store.untyped || store.slots.where == NEAR)
    return false;
  return is_member || (store.slots.where == WITHIN && is_roots_type(store.slots.type));
}

} // namespace

reason classify_function() {
  if (has_barriers_off(cfun->decl) || (is_ignored_function(cfun->decl) && !checker_of_hooks()))
    return SUPPRESSED_FUNCTION;
  return chosen_barrier().is_off() ? SUPPRESSED_BARRIER_NONE : NEEDS_BARRIER;
}

reason classify(const write &store, barrier_side side, bool raw, const source_view &source) {
  if (source.is_automatic(store.lvalue))
    return REMOVED_AUTOMATIC;
  if (is_within_roots(store))
    return REMOVED_ROOTS;
  if (raw)
    return SUPPRESSED_RAW_STORE;
  if (classify_function() != NEEDS_BARRIER)
    return classify_function();
  if (store.opted_out)
    return SUPPRESSED_UNCHECKED;
  if (side == POST_WRITE && store.no_pointer)
    return REMOVED_NULL;
  return NEEDS_BARRIER;
}

bool is_to_be_checked(const write &store, barrier_side side, const source_view &source) {
  return !source.is_automatic(store.lvalue) && !is_ignored_function(cfun->decl) &&
         !is_hook(cfun->decl) && !(side == POST_WRITE && store.no_pointer);
}

} // namespace g1wb
