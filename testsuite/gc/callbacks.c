/* SPDX-License-Identifier: MIT */
/* Functions that foreign code calls, on its own thread or inside g1wb_gc_blocking. In a static link
   the collector does not see that code make a thread. */
// RUN: %plain-cc -O2 -c %S/Inputs/caller.c -o %t.o
// RUN: %each(-O0 -O2 "-O2 -flto") %gc-cc $flag %s %S/Inputs/maker.c %t.o -o %t && %run %t
// RUN: %plain-gc-cc -O2 -static %s %S/Inputs/maker.c %t.o -o %t && %run %t
// RUN: %typed-gc-cc -O2 -fPIC -static %s %S/Inputs/maker.c %t.o -o %t && %run %t
#include "Inputs/caller.h"
#include "checks.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int stage;

static void *wait_for_stage(void *wanted) {
  while (stage < (intptr_t)wanted)
    sched_yield();
  return NULL;
}

static void make_pair(void) {
  roots.list = new_pair_with(5);
}

/* It never calls the collector. */
static void take_pair(void) {
  ref volatile pair = roots.list;
  roots.list = NULL;
  for (stage = 1; stage < 2;)
    usleep(100);
  CHECK(is_pair_with(pair, 5));
  stage = 3;
}

static struct many read_heap(struct many many, float half, char letter) {
  CHECK(half == 0.5F && letter == 'a');
  take_pair();
  return many;
}

static void collect_beside_callback(void) {
  g1wb_gc_blocking(wait_for_stage, (void *)1);
  collect_all_ways();
  stage = 2;
  g1wb_gc_blocking(wait_for_stage, (void *)3);
  collect_all_ways();
}

static pthread_t thread;

SCENARIO(a_librarys_thread_keeps_what_it_reads, PASSES) {
  static struct caller caller = {.callback = read_heap, .calls = 1};
  start_level();
  apart(make_pair);
  CHECK(call_back_in_new_thread(&caller, &thread) == 0);
  collect_beside_callback();
}

#if defined PLAIN || defined TYPED
static void on_timer(union sigval unused) {
  (void)unused;
  take_pair();
}

SCENARIO(so_does_the_thread_of_a_timer, PASSES) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer};
  apart(make_pair);
  CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1000}}, NULL) == 0);
  collect_beside_callback();
}
#endif

static struct many push_node(struct many many, float half, char letter) {
  CHECK(half == 0.5F && letter == 'a' && many.numbers[3] == 4);
  ref rest = roots.list;
  churn();
  roots.list = new_node(many.numbers[4], rest);
  many.numbers[4] *= 2;
  return many;
}

static struct caller pusher = {.callback = push_node, .calls = 3};

static void *wait_for_call(void *count) {
  while (pusher.done < (intptr_t)count)
    sched_yield();
  return NULL;
}

static void collect_between_calls(void) {
  for (intptr_t count = 1; count <= pusher.calls; count++) {
    g1wb_gc_blocking(wait_for_call, (void *)count);
    collect_all_ways();
    CHECK(roots.list->value == count - 1 && (count == 1 || roots.list->next->value == count - 2));
    pusher.allowed++;
  }
  CHECK(pusher.sum == 6);
}

SCENARIO(between_callbacks_that_allocate_it_delays_no_pause, PASSES) {
  start_level();
  CHECK(call_back_in_new_thread(&pusher, &thread) == 0);
  collect_between_calls();
}

static void *block_in_library(void *unused) {
  g1wb_gc_blocking(call_back, &pusher);
  return unused;
}

SCENARIO(nor_does_a_blocking_call, PASSES) {
  start_level();
  CHECK(pthread_create(&thread, NULL, block_in_library, NULL) == 0);
  collect_between_calls();
}

static sem_t go_on;

static struct many wait_and_read(struct many many, float half, char letter) {
  (void)half, (void)letter;
  stage = 1;
  CHECK(sem_wait(&go_on) == 0 && is_pair_with(roots.list, 5));
  stage = 2;
  return many;
}

SCENARIO(nor_does_a_callback_that_waits_before_it_allocates, PASSES) {
  static struct caller caller = {.callback = wait_and_read, .calls = 1};
  start_level();
  apart(make_pair);
  CHECK(sem_init(&go_on, 0, 0) == 0 && call_back_in_new_thread(&caller, &thread) == 0);
  g1wb_gc_blocking(wait_for_stage, (void *)1);
  collect_all_ways();
  CHECK(sem_post(&go_on) == 0);
  g1wb_gc_blocking(wait_for_stage, (void *)2);
}

long *new_number(long value);

static struct many hold_result(struct many many, float half, char letter) {
  (void)half, (void)letter;
  const volatile long *number = new_number(42);
  for (stage = 1; stage < 2;)
    new_number(0);
  CHECK(*number == 42);
  stage = 3;
  return many;
}

SCENARIO(a_callback_keeps_what_another_unit_gives_it, PASSES) {
  static struct caller caller = {.callback = hold_result, .calls = 1};
  start_level();
  CHECK(call_back_in_new_thread(&caller, &thread) == 0);
  collect_beside_callback();
}

static void collect_when_idle(void) {
  g1wb_gc_collect();
}

static void log_message(const char *format, ...) {
  roots.list = new_node(*format, NULL);
}

static void *call_both(void *unused) {
  call_hooks(collect_when_idle, log_message);
  for (stage = 1; stage < 2;) {
  }
  return unused;
}

static void *block_in_hooks(void *unused) {
  return g1wb_gc_blocking(call_both, unused);
}

SCENARIO(callbacks_with_no_parameter_and_with_any, PASSES) {
  start_level();
  CHECK(new_node(0, NULL) && pthread_create(&thread, NULL, block_in_hooks, NULL) == 0);
  g1wb_gc_blocking(wait_for_stage, (void *)1);
  g1wb_gc_collect();
  CHECK(roots.list->value == '%' && counter(G1WB_GC_FULL_COLLECTIONS) == 2);
}
