/* SPDX-License-Identifier: MIT */
/* A thread parks for the length of a wait, so that a pause neither waits for it nor signals it. */
#include "calls.h"
#include "gc/threads/stopping.h"

#include <sys/syscall.h>

/* As a cleanup it also runs when the thread is cancelled. */
static void end_wait(struct call *const *unused) {
  (void)unused;
  unpark();
}

static void *wait_parked(void *data) {
  struct call *call __attribute__((cleanup(end_wait))) = data;
  park();
  return (void *)forward(call);
}

long wait_in(struct call *call) {
  if (self.membership == UNKNOWN || (stops_at_safepoints() && !self.may_park_in_waits) ||
      self.is_busy || is_parked())
    return forward(call);
  return (long)with_registers_saved(wait_parked, call);
}

/* A new process must not begin parked, since the pause that holds it would never end there. */
long wait_in_system_call(struct call *call) {
  long number = call->arguments[0];
  bool may_fork = number == SYS_clone;
#ifdef SYS_clone3
  may_fork |= number == SYS_clone3;
#endif
#ifdef SYS_fork
  may_fork |= number == SYS_fork;
#endif
  return may_fork ? forward(call) : wait_in(call);
}
