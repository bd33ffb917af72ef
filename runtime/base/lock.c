/* SPDX-License-Identifier: MIT */
/* A mutex, its condition variable, and the blocks that wait to be freed until it is let go. */
#include "base/lock.h"

#include "abi/entry-points.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static void *unfreed; /* each block begins with the address of the next */

static G1WB_THREAD_LOCAL volatile sig_atomic_t is_at_lock;

int g1wb_is_at_lock(void) {
  return is_at_lock;
}

void g1wb_lock(void) {
  is_at_lock = 1;
  pthread_mutex_lock(&mutex);
}

void g1wb_unlock(void) {
  void *block = unfreed;
  unfreed = NULL;
  pthread_mutex_unlock(&mutex);
  is_at_lock = 0;
  for (void *next; block; block = next) {
    memcpy(&next, block, sizeof next);
    free(block);
  }
}

void g1wb_free_later(void *block) {
  memcpy(block, &unfreed, sizeof unfreed);
  unfreed = block;
}

void g1wb_unlock_after_fork(void) {
  pthread_mutex_unlock(&mutex);
  is_at_lock = 0;
}

void g1wb_wait(void) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_cond_wait(&changed, &mutex);
  pthread_setcancelstate(cancel_state, NULL);
}

void g1wb_notify(void) {
  pthread_cond_broadcast(&changed);
}

void g1wb_lock_forget_waiters(void) {
  pthread_cond_init(&changed, NULL);
}
