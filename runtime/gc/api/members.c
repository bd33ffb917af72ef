/* SPDX-License-Identifier: MIT */
/* Lists, attaches and forgets threads, also in the child of a fork, and has their safepoints. */
#include "members.h"

#include "gc/collect/helpers.h"
#include "gc/collect/pause.h"
#include "gc/collect/steps.h"
#include "gc/inspect/pause-log.h"
#include "gc/inspect/stores.h"
#include "gc/roots/kept.h"
#include "gc/roots/loaded.h"
#include "gc/roots/statics.h"
#include "gc/threads/parcels.h"
#include "gc/threads/results.h"
#include "gc/threads/thread-exit.h"
#include "gc/weak/watches.h"

#include <errno.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <unistd.h>

static struct pool streams;

static void *become(void *membership) {
  lock_heap();
  if (self.membership == UNKNOWN) {
    if (!(self.streams = take_record(&streams, STREAM_COUNT * sizeof *self.streams)))
      die("no memory to note a thread");
    for (size_t i = 0; i < STREAM_COUNT; i++)
      self.streams[i].buffer = &g1wb_gc_buffer_[i];
    self.next = mutators;
    mutators = &self;
    mutator_count++;
  }
  drop_own_buffers();
  open_store_log(&self);
  set_inside((uintptr_t)membership == ATTACHED || !stops_at_safepoints());
  set_membership_and_unlock((enum membership)(uintptr_t)membership);
  return NULL;
}

static void set_membership(enum membership membership) {
  with_registers_saved(become, (void *)(uintptr_t)membership);
}

/* Under the lock. The thread takes no part, or is gone. */
static void forget(struct mutator *thread) {
  struct mutator **link = &mutators;
  while (*link != thread)
    link = &(*link)->next;
  *link = thread->next;
  mutator_count--;
  if (thread != &self) /* in the child of a fork, it may have left a hole in any state */
    must_seal_holes = false;
  give_record(&streams, thread->streams);
  forget_thread_locals(thread);
  close_store_log(thread);
  if (thread->keeps_values)
    remove_entries_of(&kept, (uintptr_t)thread);
  /* It has ended inside a finalizer. Those that it did not run will be found again. */
  while (thread->due)
    file_watch(thread->due, FINALIZER);
}

static void end_thread(void) {
  keep_own_result();
  if (self.membership == UNKNOWN)
    return;
  if (stops_by_signal)
    block_signals(); /* as glibc is about to; no handler may use objects from here on */
  set_membership(DETACHED);
  lock_heap();
  forget(&self);
  self.membership = UNKNOWN;
  set_inside(true); /* for good */
  bool was_last = !mutator_count;
  unlock_heap();
  if (was_last)
    dismiss_helpers();
}

static bool had_other_threads;

static void before_fork(void) {
  exclude_pauses();
  lock_heap();
  hold_steps();
  await_steps();
  had_other_threads = !__libc_single_threaded;
}

static void after_fork(void) {
  release_steps();
  unlock_heap();
  admit_pauses(false);
}

static void restart_in_child(void) {
  for (struct mutator *thread = mutators, *next; thread; thread = next) {
    next = thread->next;
    if (thread != &self) {
      barriers_are_in_doubt |= takes_part(thread);
      forget(thread);
    }
  }
  self.kernel_id = gettid();
  is_loader_in_doubt |= had_other_threads;
  self.deferred_signal = 0; /* it is the parent's */
  forget_results();
  forget_pause();
  forget_steps();
  forget_helpers();
  forget_trace_file();
  unlock_heap();
  admit_pauses(true);
}

static int setup_error;

/* Just after libg1wb's, and before the program's own handlers, which may then use the heap. */
__attribute__((constructor(102))) static void watch_forks(void) {
  self.is_programs = gettid() == getpid();
  if (pthread_atfork(before_fork, after_fork, restart_in_child))
    setup_error = ENOMEM;
}

static void set_up(void) {
  if (create_exit_hook(end_thread))
    setup_error = ENOMEM;
}

int list_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (self.membership != UNKNOWN)
    return 0;
  int saved_errno = errno;
  set_inside(true); /* the program may have a malloc of its own */
  pthread_once(&once, set_up);
  int error = setup_error;
  if (error || (error = find_own_stack()) || (error = arm_exit_hook())) {
    say("cannot attach this thread: %s", strerror(error));
    return error;
  }
  self.id = pthread_self();
  self.kernel_id = gettid();
  self.is_inside = &g1wb_gc_is_inside_;
  if (self.kernel_id != getpid()) /* a program with one thread stays so */
    locate_results();
  if (!stops_at_safepoints())
    unblock_signal(STOP_SIGNAL);
  set_membership(LISTED);
  errno = saved_errno;
  return 0;
}

static int attach(const char *function) {
  if (self.is_blocking || self.is_collecting) {
    say("%s was called %s", function,
        self.is_collecting ? "from `trace` or `roots`" : "inside g1wb_gc_blocking");
    return EPERM;
  }
  self.may_park_in_waits = false;
  int error = list_thread();
  if (!error && self.membership != ATTACHED) {
    set_membership(ATTACHED);
    drop_received_parcels();
  }
  return error;
}

bool may_call(const char *function) {
  return is_ready() || attach(function) == 0;
}

void check_may_call(const char *function) {
  if (!may_call(function))
    die("cannot go on");
}

int g1wb_gc_attach(void) {
  return attach(__func__);
}

int g1wb_gc_detach(void) {
  int error = attach(__func__);
  if (!error)
    set_membership(DETACHED);
  return error;
}

static void *stop_here(void *unused) {
  park();
  unpark();
  return unused;
}

void g1wb_gc_safepoint(void) {
  if (!is_ready() || is_asked_to_stop()) {
    check_may_call(__func__);
    with_registers_saved(stop_here, NULL);
  }
}
