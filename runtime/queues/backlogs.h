/* SPDX-License-Identifier: MIT */
/* The two backlogs: what the threads have handed over, and the collector has not yet taken. */
#ifndef G1WB_QUEUES_BACKLOGS_H
#define G1WB_QUEUES_BACKLOGS_H

#include "queues/queue.h"

/* Under the lock. Dirty cards, and the values that stores have overwritten. */
extern struct g1wb_backlog g1wb_card_backlog;
extern struct g1wb_backlog g1wb_value_backlog;

/* Some dirty card of an old region may be in no queue, so the next drain must sweep the whole table
   (LOGGED, in docs/internals/soundness.md). Any code may set it. It is cleared under the lock. */
extern atomic_bool g1wb_sweep_needed;

#endif
