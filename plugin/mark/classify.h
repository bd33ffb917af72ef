/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a write needs a barrier, and of what shape. Rewriting is in tag.cc. */
#ifndef G1WB_MARK_CLASSIFY_H
#define G1WB_MARK_CLASSIFY_H

#include "mark/writes.h"
#include "report/report.h"
#include "types/slots.h"

namespace g1wb {

/* NEEDS_BARRIER, or why there is none. RAW: the write is that of a G1WB_RAW_STORE. */
reason classify(const write &store, barrier_side side, bool raw, const source_view &source);

/* The slots that get a barrier each. If there are none, the write gets one range barrier. */
std::vector<slot> individual_slots(const write &store, barrier_side side);

/* The slots of STORE if its pointer is taken to point into an array, as `pairs` in
   memcpy(pairs, from, 2 * sizeof *pairs). None if there are many, or the size does not fit. */
std::vector<slot> slots_as_array(const write &store);

/* Whether the function that is being compiled gets barriers at all; NEEDS_BARRIER if so. */
reason classify_function();

} // namespace g1wb

#endif
