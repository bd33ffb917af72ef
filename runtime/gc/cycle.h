/* SPDX-License-Identifier: MIT */
/* The policy: when to collect the nursery, and the cycle that collects the old regions.

     idle -> marking -> sweeping -> remembering -> mixed -> idle

   Marking begins in a young pause, and ends in a short one of its own. Mixed collections are young
   ones that take some old regions along. The rest is done in small steps by the threads that
   allocate, while the others run on. All of this needs the heap's lock. */
#ifndef G1WB_GC_CYCLE_H
#define G1WB_GC_CYCLE_H

#include "regions.h"

/* Starts afresh, after a full collection or with an empty heap. */
void reset_cycle(void);

/* Ends the cycle wherever it is, before a full collection. */
void abandon_cycle(void);

/* How many bytes may still be allocated before the next young collection. */
size_t nursery_budget(void);

/* A thread has taken BYTES for new objects, and so the cycle is owed some work. */
void count_allocation(size_t bytes);

/* Takes one short step. Returns how many bytes it has done if more are owed, and else 0. */
size_t work_off_debt(void);

/* The world is stopped. A young or mixed collection; returns its name for the log. */
const char *collect_young(void);

/* Whether the marker has run out of work; and the pause that then ends marking, if the threads'
   last logs bring little more. */
bool may_end_marking(void);
const char *try_to_end_marking(void);

/* Does what the barriers have left to do, for a thread that stores much and allocates little. */
void catch_up_with_barriers(void);

#endif
