/* SPDX-License-Identifier: MIT */
/* A pause from its beginning to its end, and the finalizers that follow it. Both need the heap's
   lock and with_registers_saved, and let go of the lock meanwhile. */
#ifndef G1WB_GC_PAUSE_H
#define G1WB_GC_PAUSE_H

#include "state.h"

enum pause_kind { YOUNG_PAUSE, MARKING_PAUSE, FULL_PAUSE };

/* NEEDED_BYTES is the size of an allocation that has failed, or 0. */
void run_pause(enum pause_kind kind, size_t needed_bytes);

/* Runs those that this thread's pauses have found. Says whether there were any. */
bool run_finalizers(void);

#endif
