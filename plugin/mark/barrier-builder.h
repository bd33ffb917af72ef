/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a write its barrier: markers, or calls of hooks. */
#ifndef G1WB_MARK_BARRIER_BUILDER_H
#define G1WB_MARK_BARRIER_BUILDER_H

#include "base/insertion.h"
#include "mark/writes.h"
#include "report/report.h"

namespace g1wb {

/* The report's name for the whole of STORE. */
site site_of(const write &store, barrier_side side, const source_view &source);

/* For one side of STORE. STATEMENT makes the write. */
void add_barrier(gimple *statement, const write &store, barrier_side side,
                 const source_view &source, insertion *around);

} // namespace g1wb

#endif
