/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reasons for no barrier that can be seen in the source. */
#include "mark/classify.h"

#include "base/arguments.h"
#include "types/annotations.h"

namespace g1wb {

reason classify_function() {
  if (has_barriers_off(cfun->decl))
    return SUPPRESSED_FUNCTION;
  return chosen_barrier().is_off() ? SUPPRESSED_BARRIER_NONE : NEEDS_BARRIER;
}

reason classify(const write &store, barrier_side side, bool raw, const source_view &source) {
  if (source.is_automatic(store.lvalue))
    return REMOVED_AUTOMATIC;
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

} // namespace g1wb
