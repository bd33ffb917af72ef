/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The barriers' steps, written once for every target. docs/barrier.md numbers them. */
#ifndef G1WB_LOWER_BARRIER_STEPS_H
#define G1WB_LOWER_BARRIER_STEPS_H

#include "lower/held-table.h"
#include "mark/marker.h"

namespace g1wb {

struct planned_barrier {
  marker source;
  HOST_WIDE_INT offset; /* of its slot, from an address that the whole group shares */
  bool non_null;
  const held_table *table; /* or null */
};

/* Replaces markers with code, at the place of the last. A group of several is post-write barriers
   of slots less than a card apart. */
void emit_barriers(const std::vector<planned_barrier> &group);

} // namespace g1wb

#endif
