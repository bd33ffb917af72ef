/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The barriers of single slots. */
#ifndef G1WB_LOWER_SLOT_BARRIERS_H
#define G1WB_LOWER_SLOT_BARRIERS_H

#include "lower/barrier-steps.h"

namespace g1wb {

/* Each of these emits code at the place of the last marker, and says which form that has. */

/* For one post-write marker, or for several whose slots are less than a card apart. */
reason emit_post_slots(const std::vector<planned_barrier> &group);

/* For the two markers of `a->next = b; b->previous = a;`. */
reason emit_mutual_slots(const planned_barrier &first, const planned_barrier &second);

reason emit_pre_slot(const planned_barrier &barrier);

/* For a slot marker of either side: one call, and no branch. */
reason emit_slot_call(const planned_barrier &barrier);

} // namespace g1wb

#endif
