/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The barriers of single slots. */
#ifndef G1WB_LOWER_SLOT_BARRIERS_H
#define G1WB_LOWER_SLOT_BARRIERS_H

#include "lower/barrier-steps.h"

namespace g1wb {

/* Emits code at the place of the last marker, and says which form that has. A GROUP is one marker;
   or post-write ones that are less than a card apart; or, if IS_MUTUAL, those of
   `a->next = b; b->previous = a;`. */
reason emit_slots(const std::vector<planned_barrier> &group, bool is_mutual);

} // namespace g1wb

#endif
