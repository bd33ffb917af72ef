/* SPDX-License-Identifier: MIT */
/* Threads stop only where they call in here. So none is ever stopped between a store and the end of
   its barrier, and the mutex orders what they did before whatever the pause does. */
#include "collector.h"

atomic_bool gc_pause_wanted;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_left = PTHREAD_COND_INITIALIZER;
static pthread_cond_t pause_ended = PTHREAD_COND_INITIALIZER;
static unsigned threads_inside;

void gc_enter(void) {
  G1WB_SCOPED_LOCK(&mutex);
  while (gc_pause_wanted)
    pthread_cond_wait(&pause_ended, &mutex);
  threads_inside++;
}

void gc_leave(void) {
  G1WB_SCOPED_LOCK(&mutex);
  if (--threads_inside == 0)
    pthread_cond_signal(&all_left);
}

bool begin_pause(void) {
  if (atomic_exchange(&gc_pause_wanted, true)) {
    gc_safepoint();
    return false;
  }
  G1WB_SCOPED_LOCK(&mutex);
  threads_inside--;
  while (threads_inside)
    pthread_cond_wait(&all_left, &mutex);
  return true;
}

void end_pause(void) {
  G1WB_SCOPED_LOCK(&mutex);
  threads_inside++;
  gc_pause_wanted = false;
  pthread_cond_broadcast(&pause_ended);
}
