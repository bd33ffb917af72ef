/* SPDX-License-Identifier: MIT */
/* Finds the live old objects, a step at a time, while the program runs.

   The program may store an unmarked object into one that has been scanned. That dirties a card,
   which the next young collection leaves PENDING for the markers. It may also take an object out of
   the heap with no store, as `top = stack->items[--stack->count]` does. So marking ends only in a
   pause, when neither the roots nor any card lead to more. */
#ifndef G1WB_GC_MARKING_H
#define G1WB_GC_MARKING_H

#include "gc/trace/walk.h"

extern INTERNAL struct walk marking;

/* The world is stopped, and the nursery has just been collected. The regions that are emptiest, and
   together have about CANDIDATE_BYTES, become candidates. */
void start_marking(size_t candidate_bytes);

/* As for start_marking, in each later pause. */
void add_pending_cards(void);

/* Scans about BYTES without the lock, and returns how many. Several threads may at once, if the
   walk is shared. If there is a `trace`, the world must be stopped. */
size_t continue_marking(size_t bytes);

/* As for start_marking. If no more than about BYTES are left to scan, it clears weak references,
   makes finalizers due, starts sweeping, and says so. */
bool try_to_end_marking(size_t bytes);

void drop_candidates(void);
void abandon_marking(void);

#endif
