/* SPDX-License-Identifier: MIT */
/* glibc gives a new thread the id of one that has just been joined, so most of this tells two such
   threads apart. */
#include "results.h"

#include "parcels.h"
#include "thread-exit.h"

#include <errno.h>

/* It keeps a thread from being detached while it asks whether it can still be joined. */
static pthread_mutex_t detach_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_joinable(void) {
  int state = PTHREAD_CREATE_JOINABLE;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getdetachstate(&attributes, &state);
    pthread_attr_destroy(&attributes);
  }
  return state == PTHREAD_CREATE_JOINABLE;
}

static void keep_result(enum parcel_state state, pthread_t thread, void *value) {
  struct parcel parcel = {
      .state = state, .thread = thread, .sender = pthread_self(), .value = value};
  pthread_getcpuclockid(pthread_self(), &parcel.clock);
  if (!add_parcel(parcel))
    die("no memory to keep the result of a thread");
}

/* An earlier thread with this id has only just been joined, or by code that has no stand-ins. If
   that was in a blocking call, the result may not have come out of it yet. */
static void release_earlier_result(void) {
  struct parcel *earlier = find_parcel(UNJOINED, pthread_self());
  if (!earlier)
    return;
  FOR_EACH_MUTATOR (thread)
    if (thread->is_blocking)
      keep_result(RECEIVED, thread->id, earlier->value);
  drop_parcel(earlier);
}

void keep_own_result(void) {
  if (!has_started)
    return;
  locate_results();
  void *result = result_of(pthread_self());
  bool may_keep = may_be_reference(result);
  if (may_keep)
    pthread_mutex_lock(&detach_lock);
  bool keeps = may_keep && is_joinable();
  lock_heap();
  drop_parcels(RECEIVED, pthread_self());
  release_earlier_result();
  if (keeps)
    keep_result(UNJOINED, pthread_self(), result);
  unlock_heap();
  if (may_keep)
    pthread_mutex_unlock(&detach_lock);
}

/* By now a new thread with the same id may have ended. It has then given this result to every
   blocked thread, and left one of its own. */
void receive_result(pthread_t thread, void *value) {
  bool needs_one = self.is_blocking;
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

/* It may instead be from an earlier thread with that id, whose join is just returning. A thread
   that is gone has no clock, but it has stored its result. */
static bool is_result_of(const struct parcel *parcel, pthread_t thread) {
  clockid_t clock;
  return pthread_getcpuclockid(thread, &clock) == 0 ? clock == parcel->clock
                                                    : result_of(thread) == parcel->value;
}

void begin_detaching(pthread_t thread) {
  pthread_mutex_lock(&detach_lock);
  lock_heap();
  struct parcel *parcel = find_parcel(UNJOINED, thread);
  if (parcel && is_result_of(parcel, thread))
    drop_parcel(parcel);
  unlock_heap();
}

void end_detaching(void) {
  pthread_mutex_unlock(&detach_lock);
}

void drop_received_parcels(void) {
  int saved_errno = errno;
  lock_heap();
  drop_parcels(RECEIVED, self.id);
  unlock_heap();
  errno = saved_errno;
}

void forget_results(void) {
  pthread_mutex_init(&detach_lock, NULL);
  for (struct parcel *parcel = parcels, *next; parcel; parcel = next) {
    next = parcel->next;
    if (parcel->state != RECEIVED || !pthread_equal(parcel->thread, pthread_self()))
      drop_parcel(parcel);
  }
}
