/* SPDX-License-Identifier: MIT */
/* Taking logged cards: with the mutators stopped (drain) or running (refine). */
#ifndef G1WB_BARRIER_DRAIN_H
#define G1WB_BARRIER_DRAIN_H

#include <stdbool.h>

/* Under the lock. Returns when no other thread holds cards that it has cleaned and not visited. */
void g1wb_wait_for_refiners(void);

/* Under the lock. Stopping also cancels every g1wb_refine_wait that is asleep. */
void g1wb_set_refiners_stopped(bool stopped);

#endif
