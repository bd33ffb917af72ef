/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The barriers of copies, and of loops. */
#ifndef G1WB_LOWER_RANGE_BARRIERS_H
#define G1WB_LOWER_RANGE_BARRIERS_H

#include "lower/barrier-steps.h"

namespace g1wb {

/* Emits the code at the place of the marker, for either side of the write. */
void emit_range(const planned_barrier &barrier);

} // namespace g1wb

#endif
