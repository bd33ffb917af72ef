/* SPDX-License-Identifier: MIT */
/* Each thread has one word of state, which needs no lock, since signal handlers change it too. */
#include "stopping.h"

#include "gc/common/crew.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In nanoseconds. A thread that allocates stops by itself within the first. */
enum { SPINNING_TIME = 20000, SIGNAL_INTERVAL = 50000, COMPLAINT_TIME = 2000000000 };

atomic_uint is_pause_wanted;
unsigned running_count = 1;
static atomic_bool has_processor_for_each; /* of those */
static atomic_uint arrivals; /* it changes when a thread that is HELD has parked or left */
static struct sigaction displaced_action;

static void announce_arrival(void) {
  arrivals++;
  wake(&arrivals, 1);
}

sigset_t block_signals(void) {
  static const int spared[] = {STOP_SIGNAL, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof spared / sizeof *spared; i++)
    sigdelset(&blocked, spared[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  return before;
}

void unblock_signal(int number) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

bool is_parked(void) {
  return self.state & PARKED;
}

static void note_interruption(void) {
  self.signal_stack.ss_flags = 0;
  self.is_interrupted = self.handler_frame && !self.is_in_system_call;
  if (self.handler_frame)
    own_syscall(SYS_sigaltstack, NULL, &self.signal_stack);
}

void park(void) {
  int saved_errno = errno;
  note_interruption();
  unsigned before = atomic_fetch_or(&self.state, PARKED);
  if (before & HELD)
    announce_arrival();
  /* The signal must arrive now, and not in the wait that may follow. */
  for (bool is_due = before & SIGNALLED; is_due; sched_yield())
    is_due = self.state & SIGNALLED;
  errno = saved_errno;
}

void unpark(void) {
  int saved_errno = errno;
  for (unsigned state = self.state; state & PARKED; state = self.state)
    if (!(state & HELD))
      atomic_compare_exchange_strong(&self.state, &state, 0);
    else if (atomic_compare_exchange_strong(&self.state, &state, state | WAITING))
      wait_while(&self.state, state | WAITING, 0);
  errno = saved_errno;
}

/* For a thread that was running, whose processor would now be idle. */
static void park_and_help(void) {
  park();
  if (has_processor_for_each && !self.is_in_system_call) {
    int saved_errno = errno;
    stand_by(&self.state, HELD);
    errno = saved_errno;
  }
  unpark();
}

bool sit_out_pause(void) {
  if (!is_pause_wanted)
    return false;
  unlock_heap();
  park_and_help();
  lock_heap();
  return true;
}

void set_membership_and_unlock(enum membership membership) {
  bool took_part = takes_part(&self);
  self.membership = membership;
  if (took_part && !takes_part(&self) && atomic_exchange(&self.state, 0) & HELD)
    announce_arrival();
  if (!took_part && takes_part(&self) && is_pause_wanted)
    self.state = HELD;
  unlock_heap();
  if (is_asked_to_stop()) {
    park();
    unpark();
  }
}

/* The kernel goes back to the instruction of a system call that is to be made again. No barrier is
   pending there. ThreadSanitizer runs handlers later, with a copy of the context. */
static bool is_at_system_call(const ucontext_t *context) {
  if ((uintptr_t)context - (uintptr_t)__builtin_frame_address(0) > 1 << 16)
    return false;
#if defined __x86_64__
  const uint8_t *code = (const uint8_t *)context->uc_mcontext.gregs[REG_RIP];
  return code[0] == 0x0f && code[1] == 0x05;
#elif defined __i386__
  const uint8_t *code = (const uint8_t *)context->uc_mcontext.gregs[REG_EIP];
  return code[0] == 0xcd && code[1] == 0x80;
#elif defined __aarch64__
  return *(const uint32_t *)context->uc_mcontext.pc == 0xd4000001;
#else
  return false;
#endif
}

static void *stop_here(void *context) {
  char *outer = self.handler_frame;
  self.handler_frame = self.position;
  self.is_in_system_call = !outer && is_at_system_call(context);
  park_and_help();
  self.is_in_system_call = false;
  self.handler_frame = outer;
  return NULL;
}

/* The kernel has saved all registers on the stack. A thread that cannot stop gets another. */
static void handle_stop_signal(int number, siginfo_t *details, void *context) {
  unsigned before = atomic_fetch_and(&self.state, ~(unsigned)SIGNALLED);
  if ((before & (HELD | PARKED)) == HELD && !self.is_busy && !g1wb_is_at_lock())
    with_registers_saved(stop_here, context);
  bool is_ours = details->si_code == SI_QUEUE && details->si_value.sival_ptr == &arrivals;
  if (!is_ours && displaced_action.sa_handler != SIG_DFL && displaced_action.sa_handler != SIG_IGN)
    displaced_action.sa_sigaction(number, details, context);
}

/* Each time, since the program may have set its own action meanwhile. */
static void install_handler(void) {
  struct sigaction own = {.sa_sigaction = handle_stop_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
  struct sigaction before;
  sigfillset(&own.sa_mask);
  if (sigaction(STOP_SIGNAL, &own, &before) == 0 && before.sa_sigaction != handle_stop_signal)
    displaced_action = before;
}

static struct mutator *next_running(struct mutator *thread) {
  while (thread && (thread == &self || !takes_part(thread) || thread->state & PARKED))
    thread = thread->next;
  return thread;
}

static void send_signals(void) {
  siginfo_t details = {.si_signo = STOP_SIGNAL, .si_code = SI_QUEUE};
  details.si_value.sival_ptr = &arrivals;
  for (struct mutator *thread = mutators; (thread = next_running(thread)); thread = thread->next)
    if (atomic_compare_exchange_strong(&thread->state, &(unsigned){HELD}, HELD | SIGNALLED))
      own_syscall(SYS_rt_tgsigqueueinfo, getpid(), thread->kernel_id, STOP_SIGNAL, &details);
}

/* So that a process which hangs here can be ended as any other. */
static void admit_signals_without_handlers(const sigset_t *programs_mask) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction action;
    if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
        !sigismember(programs_mask, numbers[i]))
      unblock_signal(numbers[i]);
  }
}

static void complain(void) {
  for (struct mutator *thread = mutators; (thread = next_running(thread)); thread = thread->next) {
    char name[16] = "";
    pthread_getname_np(thread->id, name, sizeof name);
    say("a pause has waited %d seconds for thread %d (%s); %s", COMPLAINT_TIME / 1000000000,
        thread->kernel_id, name,
        stops_by_signal
            ? "it may have blocked SIGURG, which is to stop it"
            : "it must call g1wb_gc_safepoint in a long loop, and wait only inside "
              "g1wb_gc_blocking; so must a callback, or its thread after a longjmp out of it");
  }
}

static void wait_for_others(const sigset_t *programs_mask) {
  uint64_t began = nanoseconds();
  bool has_handler = false, has_complained = false;
  for (unsigned seen; seen = arrivals, next_running(mutators);) {
    uint64_t waited = nanoseconds() - began;
    if (waited >= SPINNING_TIME && stops_by_signal) {
      if (!has_handler)
        install_handler();
      has_handler = true;
      send_signals();
    }
    if (waited >= COMPLAINT_TIME && !has_complained) {
      complain();
      admit_signals_without_handlers(programs_mask);
      has_complained = true;
    }
    unlock_heap_and_stay_busy();
    if (waited >= SPINNING_TIME)
      wait_while(&arrivals, seen, (long)MIN(MAX(SIGNAL_INTERVAL, waited / 4), COMPLAINT_TIME / 20));
    else
      while (arrivals == seen && nanoseconds() - began < SPINNING_TIME) {
      }
    lock_heap();
  }
}

void stop_the_world(const sigset_t *programs_mask) {
  reset_crew(false);
  has_processor_for_each = running_count <= crew_size;
  is_pause_wanted = true;
  running_count = 1;
  FOR_EACH_MUTATOR (thread) {
    if (thread != &self)
      running_count += !(atomic_fetch_or(&thread->state, HELD) & PARKED);
    close_buffers(thread);
  }
  if (next_running(mutators))
    wait_for_others(programs_mask);
  FOR_EACH_MUTATOR (thread)
    running_count -= running_count > 1 && thread->is_in_system_call;
  note_interruption();
  self.is_collecting = true;
}

void restart_the_world(void) {
  self.is_collecting = false;
  is_pause_wanted = false;
  FOR_EACH_MUTATOR (thread) {
    unsigned state = thread->state;
    while (!atomic_compare_exchange_weak(&thread->state, &state,
                                         state & WAITING ? 0 : state & PARKED)) {
    }
    if (state & WAITING)
      wake(&thread->state, INT_MAX);
  }
}

void forget_pause(void) {
  is_pause_wanted = false;
  running_count = 1;
  self.state &= PARKED;
  reset_crew(true);
}
