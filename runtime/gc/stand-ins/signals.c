/* SPDX-License-Identifier: MIT */
/* A signal handler may use objects, even if its thread was parked. So each runs inside one of the
   collector's. And no mask of the program's may hold back the signal that stops a thread. */
#include "calls.h"
#include "gc/threads/stopping.h"

/* A handler with one parameter can be called with three. */
typedef void handler(int number, siginfo_t *details, void *context);
static handler *_Atomic handlers[NSIG];

static handler run_handler;

/* A handler might leave by longjmp, so it waits until the collector has done its step. One that a
   fault has raised cannot, nor one that its signal has removed. */
static bool defer(int number, const siginfo_t *details) {
  struct sigaction action;
  if (number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
      number == SIGTRAP || number == SIGSYS || number == SIGABRT)
    return false;
  if (self.deferred_signal)
    return self.deferred_signal == number && number < SIGRTMIN;
  function_for_sigaction(number, 0, (long)&action, 0, 0, 0, 0);
  if (action.sa_sigaction != run_handler ||
      !atomic_compare_exchange_strong(&self.deferred_signal, &(int){0}, number))
    return false;
  self.deferred_details = action.sa_flags & SA_SIGINFO
                              ? *details
                              : (siginfo_t){.si_signo = number, .si_code = SI_QUEUE};
  return true;
}

static void run_handler(int number, siginfo_t *details, void *context) {
  if (self.is_busy && defer(number, details))
    return;
  char *outer_frame = self.handler_frame, *position = self.position;
  bool was_parked = is_parked() && !stops_at_safepoints();
  if (was_parked) {
    unpark();
    unblock_signal(STOP_SIGNAL); /* sigsuspend and its kin have a mask of their own */
  }
  if (!outer_frame)
    self.handler_frame = __builtin_frame_address(0);
  handlers[number](number, details, context);
  self.handler_frame = outer_frame;
  if (was_parked) {
    self.position = position;
    park();
  }
}

static bool is_programs(int number) {
  return number > 0 && number < NSIG && number != STOP_SIGNAL && !self.is_collecting;
}

/* What the kernel is to be given for GIVEN. */
static handler *wrapped(int number, handler *given) {
  void (*simple)(void) = (void (*)(void))given;
  if (given == run_handler || simple == (void (*)(void))SIG_DFL ||
      simple == (void (*)(void))SIG_IGN || simple == (void (*)(void))SIG_ERR)
    return given;
  handlers[number] = given;
  return run_handler;
}

long set_action(struct call *call) {
  int number = (int)call->arguments[0];
  if (!is_programs(number))
    return forward(call);
  handler *before = handlers[number];
  struct sigaction own, *old = (struct sigaction *)call->arguments[2];
  if (call->arguments[1]) {
    own = *(const struct sigaction *)call->arguments[1];
    own.sa_sigaction = wrapped(number, own.sa_sigaction);
    sigdelset(&own.sa_mask, STOP_SIGNAL);
    call->arguments[1] = (long)&own;
  }
  long result = forward(call);
  call->arguments[1] = 0;
  if ((int)result == 0 && old && old->sa_sigaction == run_handler)
    old->sa_sigaction = before;
  return result;
}

long set_handler(struct call *call) {
  int number = (int)call->arguments[0];
  if (!is_programs(number))
    return forward(call);
  handler *before = handlers[number];
  call->arguments[1] = (long)wrapped(number, (handler *)call->arguments[1]);
  long result = forward(call);
  return result == (long)run_handler ? (long)before : result;
}

long set_mask(struct call *call) {
  if (!call->arguments[1] || (int)call->arguments[0] == SIG_UNBLOCK || stops_at_safepoints())
    return forward(call);
  sigset_t own = *(const sigset_t *)call->arguments[1];
  sigdelset(&own, STOP_SIGNAL);
  struct call changed = *call;
  changed.arguments[1] = (long)&own;
  return forward(&changed);
}
