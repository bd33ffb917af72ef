/* SPDX-License-Identifier: MIT */
/* Keeps the runtime usable in a forked child, where only the forking thread is left. The lock is
   held across the fork, and then each module takes over what the other threads had in hand. */
#ifndef G1WB_BASE_FORK_H
#define G1WB_BASE_FORK_H

#include <stdbool.h>

/* The earliest priority that is open to programs. Fork handlers that are registered later, and that
   may store references, then run while the lock is free. */
#define G1WB_AT_LOAD __attribute__((constructor(101)))

struct g1wb_fork_recovery {
  /* Runs in the child, under the lock, in no fixed order with the others. */
  void (*recover)(bool had_other_threads);
  struct g1wb_fork_recovery *next;
};

/* Call it from a G1WB_AT_LOAD function, with a static object. */
void g1wb_recover_after_fork(struct g1wb_fork_recovery *recovery);

#endif
