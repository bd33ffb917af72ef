/* SPDX-License-Identifier: MIT */
/* The stacks and registers of the threads. The world is stopped. */
#ifndef G1WB_GC_STACKS_H
#define G1WB_GC_STACKS_H

#include "gc/threads/mutators.h"
#include "gc/trace/reach.h"

void reach_stacks(struct worker *worker);

/* A thread that a signal has interrupted may be between a store and its barrier, or may go on to
   fill a new object with no barrier. Either way it has a word that points into that object. This
   visits each such object that has references, perhaps more than once. */
void visit_objects_in_hand(void (*visit)(char *object, void *data), void *data);

/* Such a thread may also have dirtied a card and not yet noted its sheet, and so may one that
   writes bytes in g1wb_gc_blocking. Barriers for the other objects on that card then do neither. */
void note_sheets_in_hand(void);

/* Under the lock, with `position` set. This thread is about to leave a signal handler by a jump, so
   the barriers that the signal has interrupted will never run. */
void dirty_own_objects_in_hand(void);

bool is_any_thread_interrupted(void);

/* Under the lock, for this thread. Aborts if `position` is on no stack that is known. */
void check_position(void);

#endif
