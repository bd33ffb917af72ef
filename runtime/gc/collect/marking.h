/* SPDX-License-Identifier: MIT */
/* Finds the live old objects, a step at a time, while the program runs. One thread at a time
   may use this.

   The program may store an unmarked object into one that has been scanned. That dirties a card,
   which the next young collection leaves PENDING for the marker. It may also take an object out of
   the heap with no store, as `top = stack->items[--stack->count]` does. So marking ends only in a
   pause, when neither the roots nor any card lead to more. */
#ifndef G1WB_GC_MARKING_H
#define G1WB_GC_MARKING_H

#include "gc/common/state.h"

/* The world is stopped, and the nursery has just been collected. The regions that are emptiest, and
   together have about CANDIDATE_BYTES, become candidates. */
void start_marking(size_t candidate_bytes);

/* Scans about BYTES, and says whether nothing is left. If there is a `trace`, the world must be
   stopped. */
bool continue_marking(size_t bytes);

/* As for start_marking. If no more than about BYTES are left to scan, it clears weak references,
   makes finalizers due, starts sweeping, and says so. */
bool try_to_end_marking(size_t bytes);

/* The size of the objects that were marked. */
size_t marked_bytes(void);

void drop_candidates(void);
void abandon_marking(void);

#endif
