/* SPDX-License-Identifier: MIT */
/* The policy: when to collect the nursery, and the cycle that collects the old regions.

     idle -> marking -> sweeping -> remembering -> mixed -> idle

   Marking begins and ends in a young pause, and mixed collections are young pauses that take some
   old regions along. The rest is done in small steps by the threads that allocate, while the others
   run on. All of this needs the heap's lock. */
#ifndef G1WB_GC_CYCLE_H
#define G1WB_GC_CYCLE_H

#include "regions.h"

/* Starts afresh, after a full collection or with an empty heap. */
void reset_cycle(void);

/* Ends the cycle wherever it is, before a full collection. */
void abandon_cycle(void);

/* How many bytes may still be allocated before the next young collection. */
size_t nursery_budget(void);

/* A thread has taken BYTES for new objects. It pays for them with a step of the cycle. */
void pay_for_allocation(size_t bytes);

/* The world is stopped. A young or mixed collection; returns its name for the log. */
const char *collect_young(void);

/* Does what the barriers have left to do, for a thread that stores much and allocates little. */
void catch_up_with_barriers(void);

#endif
