/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds the hook markers that one write needs. A write can touch slots of several hook sets, and
   each set has its own hooks. A hook that is missing gets a marker too: it is an error only if
   owners/ cannot remove that. */
#ifndef G1WB_KINDS_HOOK_SETS_H
#define G1WB_KINDS_HOOK_SETS_H

#include "mark/barrier-builder.h"

namespace g1wb {

/* Whether any of the write's sets needs a marker on this SIDE. */
bool needs_hooks(const write &store, barrier_side side);

/* Whether each of its sets that has a hook on this SIDE has a range hook there. */
bool has_range_hooks(const write &store, barrier_side side);

/* If the slot's set has only a range hook, that is called with the size of one word. */
void add_slot_hook(barrier_builder *builder, const written_slot &slot);

/* One marker for each of the write's sets. */
void add_range_hooks(barrier_builder *builder);

/* Before a write to a union: the range hooks of the sets that only its other members have. */
void add_hooks_of_other_members(barrier_builder *builder);

} // namespace g1wb

#endif
