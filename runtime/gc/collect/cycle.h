/* SPDX-License-Identifier: MIT */
/* The policy: when to collect the nursery and how, and the cycle that collects old objects.

     idle -> marking -> sweeping -> idle

   Marking begins and ends in young pauses, and the last of those is mixed if there are candidates.
   The rest is done in small steps by the threads that allocate. All of this needs the heap's lock.
 */
#ifndef G1WB_GC_CYCLE_H
#define G1WB_GC_CYCLE_H

#include "gc/common/state.h"

/* Starts afresh, after a full collection or with an empty heap. */
void reset_cycle(void);

/* Ends the cycle wherever it is, before a full collection. */
void abandon_cycle(void);

/* How many bytes may still be allocated before the next young collection. */
size_t nursery_budget(void);

/* How many bytes of regions may be in use before new objects must go into small holes. */
size_t tolerated_use(void);

/* A thread has taken BYTES for new objects, and so the cycle is owed some work. */
void count_allocation(size_t bytes);

/* The same for memory outside the heap. */
void count_growth(size_t bytes);

/* A large object begins as old, and all zeros. */
void note_born_old(char *object);

/* Whether a step is owed, whether many are, and whether one needs a pause. */
bool is_step_due(void);
bool is_far_behind(void);
bool does_step_need_pause(void);
void take_step(void); /* it may let go of the lock meanwhile */

/* A marking step runs without the lock. The first returns when none does. The second is for the
   child of a fork. */
void wait_for_marker(void);
void forget_marker(void);

/* Whether the marker has run out of work, so that a young pause could end it. */
bool may_end_marking(void);

/* The world is stopped. Returns the collection's name for the log. Exposed objects and the like
   have just had EXTRA_BYTES of cards dirtied, and the largest that an interrupted thread points
   into BYTES_IN_HAND. */
const char *collect_nursery(size_t extra_bytes, size_t bytes_in_hand);

#endif
