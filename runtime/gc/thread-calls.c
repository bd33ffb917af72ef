/* SPDX-License-Identifier: MIT */
/* What gc.h puts in place of the C library's functions that make, join and detach threads. Each
   calls that function, and keeps the parcels up to date. */
#include "mutators.h"
#include "parcels.h"
#include "thread-exit.h"

#include <errno.h>
#include <threads.h>

#pragma GCC visibility push(default)
__typeof__(pthread_create) g1wb_gc_pthread_create_;
__typeof__(pthread_join) g1wb_gc_pthread_join_;
__typeof__(pthread_tryjoin_np) g1wb_gc_pthread_tryjoin_np_;
__typeof__(pthread_timedjoin_np) g1wb_gc_pthread_timedjoin_np_;
__typeof__(pthread_clockjoin_np) g1wb_gc_pthread_clockjoin_np_;
__typeof__(pthread_detach) g1wb_gc_pthread_detach_;
__typeof__(thrd_create) g1wb_gc_thrd_create_;
#pragma GCC visibility pop

static struct parcel *send_argument(struct parcel contents) {
  lock_heap();
  struct parcel *parcel = add_parcel(contents);
  unlock_heap();
  return parcel;
}

static void recall_argument(struct parcel *parcel) {
  lock_heap();
  drop_parcel(parcel);
  unlock_heap();
}

/* The parcel lasts until this thread attaches or ends. */
static void receive_argument(struct parcel *parcel) {
  arm_exit_hook();
  lock_heap();
  parcel->state = RECEIVED;
  parcel->thread = pthread_self();
  unlock_heap();
}

static void *start_posix_thread(void *data) {
  struct parcel *parcel = data;
  receive_argument(parcel);
  return parcel->function.posix(parcel->value);
}

static int start_c11_thread(void *data) {
  struct parcel *parcel = data;
  receive_argument(parcel);
  return parcel->function.c11(parcel->value);
}

int g1wb_gc_pthread_create_(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*function)(void *), void *argument) {
  if (!needs_parcel(argument))
    return pthread_create(thread, attributes, function, argument);
  struct parcel *parcel = send_argument(
      (struct parcel){.state = UNSTARTED, .value = argument, .function.posix = function});
  int error = parcel ? pthread_create(thread, attributes, start_posix_thread, parcel) : EAGAIN;
  if (parcel && error)
    recall_argument(parcel);
  return error;
}

int g1wb_gc_thrd_create_(thrd_t *thread, thrd_start_t function, void *argument) {
  if (!needs_parcel(argument))
    return thrd_create(thread, function, argument);
  struct parcel *parcel = send_argument(
      (struct parcel){.state = UNSTARTED, .value = argument, .function.c11 = function});
  int status = parcel ? thrd_create(thread, start_c11_thread, parcel) : thrd_nomem;
  if (parcel && status != thrd_success)
    recall_argument(parcel);
  return status;
}

/* By now a new thread with the same id may have ended. It has then given this result to every
   blocked thread, and left one of its own. */
static void receive_result(pthread_t thread, void *value) {
  bool needs_one = self.state == BLOCKED;
  lock_heap();
  for (struct parcel *parcel = parcels, *next; parcel; parcel = next) {
    next = parcel->next;
    if (parcel->sender != thread || parcel->value != value)
      continue;
    if (needs_one)
      *parcel = (struct parcel){.next = next, .state = RECEIVED, .thread = self.id, .value = value};
    else
      drop_parcel(parcel);
    needs_one = false;
  }
  unlock_heap();
}

static int end_join(int error, pthread_t thread, void *const *value, void **result) {
  if (!error && needs_parcel(*value))
    receive_result(thread, *value);
  if (!error && result)
    *result = *value;
  return error;
}

int g1wb_gc_pthread_join_(pthread_t thread, void **result) {
  void *value;
  return end_join(pthread_join(thread, &value), thread, &value, result);
}

int g1wb_gc_pthread_tryjoin_np_(pthread_t thread, void **result) {
  void *value;
  return end_join(pthread_tryjoin_np(thread, &value), thread, &value, result);
}

int g1wb_gc_pthread_timedjoin_np_(pthread_t thread, void **result,
                                  const struct timespec *deadline) {
  void *value;
  return end_join(pthread_timedjoin_np(thread, &value, deadline), thread, &value, result);
}

int g1wb_gc_pthread_clockjoin_np_(pthread_t thread, void **result, clockid_t clock,
                                  const struct timespec *deadline) {
  void *value;
  return end_join(pthread_clockjoin_np(thread, &value, clock, deadline), thread, &value, result);
}

/* It may instead be from an earlier thread with that id, whose join is just returning. A thread
   that is gone has no clock, but it has stored its result. */
static bool is_result_of(const struct parcel *parcel, pthread_t thread) {
  clockid_t clock;
  return pthread_getcpuclockid(thread, &clock) == 0 ? clock == parcel->clock
                                                    : result_of(thread) == parcel->value;
}

/* Under the lock, since that is where an ending thread asks whether it can still be joined. */
int g1wb_gc_pthread_detach_(pthread_t thread) {
  lock_heap();
  struct parcel *parcel = find_parcel(UNJOINED, thread);
  bool has_result = parcel && is_result_of(parcel, thread);
  int error = pthread_detach(thread);
  if (has_result && !error)
    drop_parcel(parcel);
  unlock_heap();
  return error;
}
