/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code of the barriers, written once for every target. docs/barrier.md numbers the steps. */
#ifndef G1WB_LOWER_BARRIER_STEPS_H
#define G1WB_LOWER_BARRIER_STEPS_H

#include "lower/held-table.h"
#include "mark/marker.h"

namespace g1wb {

struct planned_barrier {
  marker source;
  HOST_WIDE_INT offset;    /* of its slot, from an address that the whole group shares */
  bool non_null;           /* the value is, so step 2 is left out */
  const held_table *table; /* or null */
};

/* Replaces a GROUP of markers with code, at the place of the last. A group is one marker of any
   sort, or several post-write markers of slots that are less than a card apart. */
void emit_barriers(const std::vector<planned_barrier> &group);

} // namespace g1wb

#endif
