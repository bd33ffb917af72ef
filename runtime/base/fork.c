/* SPDX-License-Identifier: MIT */
/* The runtime's fork handlers. */
#include "base/fork.h"

#include "base/lock.h"

#include <pthread.h>
#include <sys/single_threaded.h>

/* Under the lock. */
static struct g1wb_fork_recovery *recoveries;

/* Read before the fork, since a C library may call the child single-threaded again. */
static bool had_other_threads;

void g1wb_recover_after_fork(struct g1wb_fork_recovery *recovery) {
  g1wb_lock();
  recovery->next = recoveries;
  recoveries = recovery;
  g1wb_unlock();
}

static void prepare_fork(void) {
  g1wb_lock();
  had_other_threads = !__libc_single_threaded;
}

static void restart_in_child(void) {
  g1wb_lock_forget_waiters();
  for (const struct g1wb_fork_recovery *recovery = recoveries; recovery; recovery = recovery->next)
    recovery->recover(had_other_threads);
  g1wb_unlock_after_fork();
}

G1WB_AT_LOAD static void watch_forks(void) {
  pthread_atfork(prepare_fork, g1wb_unlock_after_fork, restart_in_child);
}
