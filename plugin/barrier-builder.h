/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a write its barrier: markers, or calls of hooks. */
#ifndef G1WB_BARRIER_BUILDER_H
#define G1WB_BARRIER_BUILDER_H

#include "insertion.h"
#include "report.h"
#include "writes.h"

namespace g1wb {

/* For the side of STORE that WHERE names. STATEMENT makes the write. */
void add_barrier(gimple *statement, const write &store, const site &where, insertion *around);

} // namespace g1wb

#endif
