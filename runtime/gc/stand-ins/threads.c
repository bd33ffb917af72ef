/* SPDX-License-Identifier: MIT */
/* Lists each new thread before its function runs, and keeps its argument and its result. */
#include "calls.h"
#include "gc/api/members.h"
#include "gc/threads/parcels.h"
#include "gc/threads/results.h"
#include "gc/threads/thread-exit.h"

#include <errno.h>
#include <threads.h>

/* The argument's parcel lasts until the thread's stack is scanned. A C11 thread's function returns
   an int, which passes through this unchanged. */
static void *start_thread(void *data) {
  struct parcel *parcel = data;
  list_thread();
  lock_heap();
  void *(*function)(void *) = parcel->function;
  void *argument = parcel->value;
  sigset_t mask = parcel->mask;
  self.is_programs = parcel->is_programs;
  parcel->state = RECEIVED;
  parcel->thread = pthread_self();
  if (takes_part(&self) || !may_be_reference(argument))
    drop_parcel(parcel);
  unlock_heap();
  if (!stops_at_safepoints())
    sigdelset(&mask, STOP_SIGNAL);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return function(argument);
}

/* The call has the thread's function at PLACE, and its argument after that. The thread begins with
   all signals blocked, since a handler could use objects before the thread is listed. */
static long create_thread(struct call *call, size_t place, const pthread_attr_t *attributes,
                          int no_memory) {
  if (self.is_making_own_thread || call->arguments[place] == (long)start_thread)
    return forward(call);
  struct parcel contents = {.state = UNSTARTED,
                            .is_programs = call->is_renamed,
                            .function = (void *(*)(void *))call->arguments[place],
                            .value = (void *)call->arguments[place + 1]};
  list_thread();
  sigset_t before = block_signals();
  if (!attributes || pthread_attr_getsigmask_np(attributes, &contents.mask) != 0)
    contents.mask = before;
  lock_heap();
  struct parcel *parcel = add_parcel(contents);
  unlock_heap();
  call->arguments[place] = (long)start_thread;
  call->arguments[place + 1] = (long)parcel;
  int error = parcel ? (int)forward(call) : no_memory;
  if (parcel && error) {
    lock_heap();
    drop_parcel(parcel);
    unlock_heap();
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

long create_posix_thread(struct call *call) {
  return create_thread(call, 2, (const pthread_attr_t *)call->arguments[1], EAGAIN);
}

long create_c11_thread(struct call *call) {
  _Static_assert(thrd_success == 0, "as for a POSIX thread");
  return create_thread(call, 1, NULL, thrd_nomem);
}

long join_thread(struct call *call) {
  void *value = NULL, **result = (void **)call->arguments[1];
  struct call own = *call;
  own.arguments[1] = (long)&value;
  int error = (int)wait_in(&own);
  if (!error && may_be_reference(value))
    receive_result((pthread_t)call->arguments[0], value);
  if (!error && result)
    *result = value;
  return error;
}

long detach_thread(struct call *call) {
  begin_detaching((pthread_t)call->arguments[0]);
  long result = forward(call);
  end_detaching();
  return result;
}
