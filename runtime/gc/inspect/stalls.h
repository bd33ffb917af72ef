/* SPDX-License-Identifier: MIT */
/* Counts and logs the time that a thread of the program loses in the collector. A *stall* lasts
   until the thread is back in the program's code, so it may span steps, a pause and a wait. */
#ifndef G1WB_GC_STALLS_H
#define G1WB_GC_STALLS_H

#include "gc/threads/mutators.h"
#include "pause-log.h"

/* On the way in. A signal handler may have left the last stall by longjmp. */
static inline void forget_stall(void) {
  stall.start = 0;
}

/* These two need the heap's lock. The first is for a pause, and fills in its times. */
void count_stall(struct pause_record *record);

/* The time since then was another thread's pause, which that one counts. */
void excuse_stall(void);

/* On the way out. The thread is busy, and does not have the lock. */
void end_stall(void);

#endif
