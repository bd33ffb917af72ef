/* SPDX-License-Identifier: MIT */
/* A pause from its beginning to its end, and the finalizers that follow it. Both need the heap's
   lock and with_registers_saved, and let go of the lock meanwhile. */
#ifndef G1WB_GC_PAUSE_H
#define G1WB_GC_PAUSE_H

#include "gc/common/state.h"

enum pause_kind {
  YOUNG_PAUSE,
  MARKING_PAUSE, /* one step, for `trace` */
  FULL_PAUSE,
  OUT_OF_ROOM_PAUSE
};

/* One of the first two kinds is left out, if another thread's pause has come first. */
void run_pause(enum pause_kind kind);

/* A full collection, after which INSPECT runs in the same pause. */
void inspect_live_heap(void (*inspect)(void *data), void *data);

/* Waits out those that other threads have asked for, and says whether there were any. */
bool wait_for_pauses(void);

/* Runs those that this thread's pauses have found. Says whether there were any. */
size_t run_finalizers(void);

/* Set in the child of a fork. A thread that has vanished may have been between a store and its
   barrier, so only a full collection is safe. */
extern INTERNAL bool barriers_are_in_doubt;

/* Around a fork, so that the child does not find the loader's lock taken by a pause. The first
   comes before the heap's lock. */
void exclude_pauses(void);
void admit_pauses(bool is_child);

#endif
