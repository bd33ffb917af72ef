/* SPDX-License-Identifier: MIT */
/* Step 7 of both barriers, and the back-pressure on a mutator that logs faster than the collector
   takes. Neither function is called under the lock. */
#ifndef G1WB_BARRIER_SLOW_PATH_H
#define G1WB_BARRIER_SLOW_PATH_H

#include "queues/queue.h"

/* Puts the entry into this thread's queue for that backlog. Keeps errno. */
void g1wb_enqueue_slowly(struct g1wb_backlog *backlog, void *entry);

/* EINVAL: no heap. */
int g1wb_set_back_pressure(struct g1wb_backlog *backlog, struct g1wb_back_pressure pressure);

#endif
