/* SPDX-License-Identifier: MIT */
/* The cycle that collects old objects:   idle -> marking -> sweeping -> idle

   Marking begins and ends in young pauses, and the last of those is mixed if there are candidates.
   steps.h has the rest. The world is stopped, or has not begun. */
#ifndef G1WB_GC_CYCLE_H
#define G1WB_GC_CYCLE_H

#include "steps.h"

/* Starts afresh, after a full collection or with an empty heap. */
void reset_cycle(void);

/* Ends the cycle wherever it is, before a full collection. */
void abandon_cycle(void);

/* Returns the collection's name for the log. Exposed objects and the like have just had EXTRA_BYTES
   of cards dirtied, and the largest that an interrupted thread points into BYTES_IN_HAND. */
const char *collect_nursery(size_t extra_bytes, size_t bytes_in_hand);

/* After any collection: tells barriers and allocators what holds until the next. */
void prepare_for_program(void);

#endif
