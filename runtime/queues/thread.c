/* SPDX-License-Identifier: MIT */
/* Makes a thread's record on first use, and retires it when the thread ends. */
#include "queues/thread.h"

#include "base/fork.h"
#include "base/lock.h"
#include "queues/backlogs.h"

#include <stdlib.h>

/* Stands in where a thread has no record. Its queues look full, so the slow path runs. */
static struct g1wb_thread no_record;

G1WB_THREAD_LOCAL struct g1wb_thread *g1wb_current_thread = &no_record;
struct g1wb_thread *g1wb_threads;
unsigned g1wb_thread_walkers;
_Atomic uintptr_t g1wb_return_requests;

/* Outlives the record. A thread with an id and no record is exiting. */
static G1WB_THREAD_LOCAL g1wb_thread_id own_id;
static g1wb_thread_id last_id;
static pthread_key_t exit_key;
static bool has_exit_key;

void g1wb_thread_flush(struct g1wb_thread *thread) {
  g1wb_queue_hand_over(&thread->cards, &g1wb_card_backlog);
  g1wb_queue_hand_over(&thread->overwritten, &g1wb_value_backlog);
}

void g1wb_flush(void) {
  g1wb_lock();
  g1wb_thread_flush(g1wb_current_thread);
  g1wb_unlock();
}

void g1wb_set_buffering(int on) {
  struct g1wb_thread *thread = g1wb_thread_attach();
  if (!thread)
    return;
  thread->is_unbuffered = !on;
  if (!on)
    g1wb_flush();
}

void g1wb_thread_set_return_pending(struct g1wb_thread *thread, bool pending) {
  uintptr_t was_pending = atomic_exchange(&thread->return_pending, pending);
  atomic_fetch_add(&g1wb_return_requests, pending - was_pending);
}

void g1wb_thread_retire(struct g1wb_thread *thread) {
  while (g1wb_thread_walkers)
    g1wb_wait();
  g1wb_thread_flush(thread);
  g1wb_thread_set_return_pending(thread, false);
  *thread->link = thread->next;
  if (thread->next)
    thread->next->link = thread->link;
  g1wb_free_later(thread);
}

static bool is_on_own_stack(const void *address) {
  pthread_attr_t attributes;
  void *stack = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &stack, &size);
    pthread_attr_destroy(&attributes);
  }
  return (uintptr_t)address - (uintptr_t)stack < size;
}

/* Runs when a thread exits. A coroutine may have taken a forced return on this thread, and then
   been parked by a cleanup handler. It may finish that return on another thread, so the record
   stays until then, for the value. */
static void detach(void *record) {
  struct g1wb_thread *thread = record;
  g1wb_lock();
  const void *frame = g1wb_is_returning(thread) ? thread->request.frame : NULL;
  g1wb_unlock();
  bool is_parked = frame && !is_on_own_stack(frame);

  g1wb_lock();
  g1wb_current_thread = &no_record;
  if (is_parked && g1wb_is_returning(thread)) {
    g1wb_thread_flush(thread);
    thread->id = 0;
  } else {
    g1wb_thread_retire(thread);
  }
  g1wb_unlock();
}

struct g1wb_thread *g1wb_thread_attach(void) {
  if (own_id)
    return g1wb_current_thread == &no_record ? NULL : g1wb_current_thread;

  g1wb_lock();
  bool has_key = has_exit_key = has_exit_key || pthread_key_create(&exit_key, detach) == 0;
  g1wb_unlock();
  struct g1wb_thread *thread = calloc(1, sizeof *thread);
  if (!thread || !has_key || pthread_setspecific(exit_key, thread)) {
    free(thread);
    return NULL;
  }
  g1wb_lock();
  thread->id = own_id = ++last_id;
  thread->next = g1wb_threads;
  thread->link = &g1wb_threads;
  if (thread->next)
    thread->next->link = &thread->next;
  g1wb_threads = g1wb_current_thread = thread;
  g1wb_unlock();
  return thread;
}

g1wb_thread_id g1wb_thread_self(void) {
  g1wb_thread_attach();
  return own_id;
}

struct g1wb_thread *g1wb_this_thread(void) {
  return g1wb_current_thread;
}

/* Their queues go to the backlogs, as if the threads had exited. */
static void retire_vanished_threads(bool had_other_threads) {
  (void)had_other_threads;
  g1wb_thread_walkers = 0;
  for (struct g1wb_thread *thread = g1wb_threads, *next; thread; thread = next) {
    next = thread->next;
    if (thread != g1wb_current_thread && thread->id)
      g1wb_thread_retire(thread);
  }
}

G1WB_AT_LOAD static void watch_forks(void) {
  static struct g1wb_fork_recovery recovery = {.recover = retire_vanished_threads};
  g1wb_recover_after_fork(&recovery);
}
