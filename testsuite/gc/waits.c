/* SPDX-License-Identifier: MIT */
/* Threads that make no call for the collector's sake: they wait, spin and handle signals while
   another collects. */
// RUN: %each(-O0 -O2) %plain-gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -O2 %s -o %t && %run %t
#include "checks.h"

#include <errno.h>
#include <link.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

static atomic_int stage;
static pthread_t worker;
static int ends[2];

static void *hold_pair(void *step) {
  ref pair = roots.list; /* it has not allocated, and is known all the same */
  roots.list = NULL;
  errno = EDOM;
  stage = 1;
  ((void (*)(void))step)();
  CHECK(is_pair_with(pair, 9));
  stage = 3;
  return new_pair_with(10);
}

static void make_pair(void) {
  roots.list = new_pair_with(9);
}

/* Collects until the step has ended, or has been told to by RELEASE. */
static void collect_during(void (*step)(void), void (*release)(void)) {
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  apart(make_pair);
  CHECK(pthread_create(&worker, NULL, hold_pair, (void *)step) == 0);
  while (!stage)
    sched_yield();
  for (int i = 0; release ? i < 3 : stage < 3; i++)
    collect_all_ways();
  if (release)
    release();
  void *result;
  CHECK(pthread_join(worker, &result) == 0 && is_pair_with(result, 10));
}

#define WAITS(name, condition)                                                                     \
  static void wait_in_##name(void) {                                                               \
    for (int i = 0; i < 5; i++)                                                                    \
      CHECK(condition);                                                                            \
  }                                                                                                \
  SCENARIO(no_signal_ends_##name, PASSES) {                                                        \
    collect_during(wait_in_##name, NULL);                                                          \
  }

static const struct timespec moment = {0, 10000000};

static bool times_out_on_socket(void) {
  char byte;
  struct timeval limit = {0, 10000};
  return setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
         read(ends[0], &byte, 1) == -1 && errno == EAGAIN;
}

static bool times_out_on_signals(void) {
  sigset_t all;
  sigfillset(&all);
  return sigtimedwait(&all, NULL, &moment) == -1 && errno == EAGAIN;
}

WAITS(nanosleep, nanosleep(&moment, NULL) == 0 && errno == EDOM)
WAITS(usleep, usleep(10000) == 0)
WAITS(poll, poll(NULL, 0, 10) == 0 && errno == EDOM)
WAITS(select, select(0, NULL, NULL, NULL, &(struct timeval){0, 10000}) == 0)
WAITS(epoll_wait, epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 10) == 0)
WAITS(a_raw_system_call, syscall(SYS_nanosleep, (long[]){0, 10000000}, NULL) == 0)
WAITS(a_socket, times_out_on_socket())
WAITS(sigtimedwait, times_out_on_signals())

enum { LONG_WRITE = 4 << 20 };
static char *bytes;

static void write_much(void) {
  bytes = calloc(1, LONG_WRITE);
  CHECK(write(ends[0], bytes, LONG_WRITE) == LONG_WRITE);
}

static void read_much(void) {
  char *into = malloc(LONG_WRITE);
  CHECK(recv(ends[1], into, LONG_WRITE, MSG_WAITALL) == LONG_WRITE);
  free(into);
}

SCENARIO(no_signal_cuts_a_write_short, PASSES) {
  collect_during(write_much, read_much);
}

static void go_on(void) {
  stage = 2;
}

static void spin_with_signals_blocked(void) {
  sigset_t all;
  sigfillset(&all);
  CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
  while (stage < 2) {
  }
  CHECK(errno == EDOM);
}

SCENARIO(a_loop_with_no_call_is_stopped, PASSES) {
  collect_during(spin_with_signals_blocked, go_on);
}

static void use_malloc_and_stdio(void) {
  FILE *stream = fopen("/dev/null", "w");
  while (stage < 2) {
    void *volatile memory = malloc(5000);
    CHECK(fprintf(stream, "%p", memory) > 0);
    free(memory);
  }
}

SCENARIO(so_is_a_thread_that_has_the_locks_of_libc, PASSES) {
  collect_during(use_malloc_and_stdio, go_on);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
  CHECK(pthread_mutex_lock(&mutex) == 0);
}

static void unlock(void) {
  CHECK(pthread_mutex_unlock(&mutex) == 0);
}

SCENARIO(and_one_that_waits_for_a_mutex, PASSES) {
  lock();
  collect_during(lock, unlock);
}

static void spin_in_handler(int number) {
  (void)number;
  while (stage < 2) {
  }
}

static void raise_on_signal_stack(void) {
  enum { SIZE = 1 << 17 };
  CHECK(sigaltstack(&(stack_t){.ss_sp = malloc(SIZE), .ss_size = SIZE}, NULL) == 0);
  struct sigaction action = {.sa_handler = spin_in_handler, .sa_flags = SA_ONSTACK}, seen;
  sigfillset(&action.sa_mask);
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGUSR1, NULL, &seen) == 0);
  CHECK(seen.sa_handler == spin_in_handler && raise(SIGUSR1) == 0);
}

SCENARIO(and_one_on_its_signal_stack, PASSES) {
  collect_during(raise_on_signal_stack, go_on);
}

enum { SLOTS = 500 };

/* For a moment each pair is only in a register. */
static void rotate(int number) {
  (void)number;
  ref volatile *slots = roots.array;
  for (size_t i = 1; i < SLOTS; i++) {
    ref lower = slots[i - 1], higher = slots[i];
    slots[i - 1] = higher;
    slots[i] = lower;
  }
}

static void *rotate_in_waits(void *unused) {
  while (stage < 2)
    poll(NULL, 0, 5);
  return unused;
}

static void *rotate_all_the_time(void *unused) {
  while (stage < 2)
    rotate(0);
  return unused;
}

static void *signal_often(void *unused) {
  while (stage < 2) {
    pthread_kill(worker, SIGUSR1);
    usleep(50);
  }
  return unused;
}

static void fill_slots(void) {
  roots.array = g1wb_gc_alloc_slots(SLOTS);
  for (long i = 0; i < SLOTS; i++) {
    ref pair = new_pair_with(i);
    roots.array[i] = pair;
  }
}

static void collect_beside(void *(*function)(void *), bool is_signalled) {
  pthread_t sender;
  apart(fill_slots);
  CHECK(signal(SIGUSR1, rotate) != SIG_ERR && pthread_create(&worker, NULL, function, NULL) == 0);
  CHECK(!is_signalled || pthread_create(&sender, NULL, signal_often, NULL) == 0);
  for (int i = 0; i < 300; i++)
    g1wb_gc_collect();
  stage = 2;
  CHECK((!is_signalled || pthread_join(sender, NULL) == 0) && pthread_join(worker, NULL) == 0);
  long sum = 0;
  for (size_t i = 0; i < SLOTS; i++) {
    CHECK(is_pair_with(roots.array[i], roots.array[i]->value));
    sum += roots.array[i]->value;
  }
  CHECK(sum == SLOTS * (SLOTS - 1) / 2);
}

SCENARIO(a_thread_is_stopped_among_its_stores, PASSES) {
  collect_beside(rotate_all_the_time, false);
}

SCENARIO(a_handler_stores_while_its_thread_waits, PASSES) {
  collect_beside(rotate_in_waits, true);
}

static void collect_in_cleanup(void *pair) {
  collect_all_ways();
  CHECK(is_pair_with(pair, 4));
}

static void *wait_for_ever(void *pair) {
  pthread_cleanup_push(collect_in_cleanup, pair);
  for (stage = 1;;)
    pause();
  pthread_cleanup_pop(false);
}

SCENARIO(a_thread_is_cancelled_in_a_wait, PASSES) {
  CHECK(pthread_create(&worker, NULL, wait_for_ever, new_pair_with(4)) == 0);
  while (!stage)
    churn();
  CHECK(pthread_cancel(worker) == 0);
  collect_all_ways();
  CHECK(pthread_join(worker, NULL) == 0);
}

static void *allocate_for_a_while(void *unused) {
  while (stage < 2)
    new_pair_with(1);
  return unused;
}

SCENARIO(the_child_of_a_fork_collects, PASSES) {
  apart(make_pair);
  CHECK(pthread_create(&worker, NULL, allocate_for_a_while, NULL) == 0);
  for (int i = 0, status; i < 20; i++) {
    if (fork() == 0) {
      churn();
      _exit(!is_pair_with(roots.list, 9));
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
}

static void allocate_in_child(void) {
  CHECK(g1wb_gc_alloc_bytes(100000));
}

SCENARIO(and_so_do_its_fork_handlers, PASSES) {
  CHECK(pthread_atfork(allocate_in_child, NULL, allocate_in_child) == 0 && new_node(0, NULL));
  int status;
  if (fork() == 0)
    _exit(0);
  CHECK(wait(&status) > 0 && status == 0);
}

static int stay_in_loader(struct dl_phdr_info *object, size_t size, void *data) {
  (void)object, (void)size, (void)data;
  for (stage = 1; stage < 2;)
    sched_yield();
  return 1;
}

static void *hold_loaders_lock(void *unused) {
  dl_iterate_phdr(stay_in_loader, NULL);
  return unused;
}

SCENARIO(also_if_another_thread_was_in_the_loader, PASSES) {
  apart(make_pair);
  CHECK(pthread_create(&worker, NULL, hold_loaders_lock, NULL) == 0);
  while (!stage)
    sched_yield();
  int status;
  if (fork() == 0) {
    alarm(30);
    collect_all_ways();
    _exit(!is_pair_with(roots.list, 9));
  }
  CHECK(wait(&status) > 0 && status == 0);
}

static atomic_int urgent_signals;

static void count_urgent_signal(int number) {
  urgent_signals += number == SIGURG;
}

SCENARIO(the_program_gets_its_own_sigurg_and_no_other, PASSES) {
  CHECK(signal(SIGURG, count_urgent_signal) == SIG_DFL);
  collect_during(spin_with_signals_blocked, go_on);
  CHECK(urgent_signals == 0 && raise(SIGURG) == 0 && urgent_signals == 1);
}

static void suspend_with_all_else_blocked(void) {
  sigset_t others;
  sigfillset(&others);
  CHECK(signal(SIGUSR1, spin_in_handler) == SIG_DFL && sigprocmask(SIG_BLOCK, &others, NULL) == 0);
  sigdelset(&others, SIGUSR1);
  CHECK(raise(SIGUSR1) == 0 && sigsuspend(&others) == -1);
}

SCENARIO(a_handler_under_the_mask_of_sigsuspend_is_stopped, PASSES) {
  collect_during(suspend_with_all_else_blocked, go_on);
}

#ifndef __sparc__
static void *wait_for_mutex_with(void *table) {
  lock();
  return table;
}

SCENARIO(what_an_idle_thread_points_into_is_not_scanned, PASSES) {
  roots.array = g1wb_gc_alloc_slots(1 << 20);
  g1wb_gc_collect();
  lock();
  CHECK(pthread_create(&worker, NULL, wait_for_mutex_with, roots.array) == 0);
  unsigned long cards;
  int tries = 0;
  do { /* until it has come to its wait */
    CHECK(tries++ < 100 && usleep(1000) == 0);
    cards = counter(G1WB_GC_SCANNED_CARDS);
    collect_young();
  } while (counter(G1WB_GC_SCANNED_CARDS) > cards + 1000);
}
#endif
