/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a write needs a barrier, and of what shape. Rewriting is in tag.cc. */
#ifndef G1WB_CLASSIFY_H
#define G1WB_CLASSIFY_H

#include "report.h"
#include "slots.h"
#include "writes.h"

namespace g1wb {

/* NEEDS_BARRIER, or why there is none. RAW: the write is that of a G1WB_RAW_STORE. */
reason classify(const write &store, barrier_side side, bool raw, const source_view &source);

/* The slots that get a barrier each. If there are none, the write gets one range barrier. */
std::vector<slot> individual_slots(const write &store, barrier_side side);

} // namespace g1wb

#endif
