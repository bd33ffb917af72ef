/* SPDX-License-Identifier: MIT */
/* Coroutines, wherever their stacks lie and however they are left. */
// RUN: %each(-O0 -O2) %plain-gc-cc -U_FORTIFY_SOURCE -Wno-clobbered $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -U_FORTIFY_SOURCE -Wno-clobbered -O2 %s -o %t && %run %t
// RUN: %each(a_call_on_an_unknown_stack a_pause_beside_one) { ! %run %t $flag; } 2>&1 | FileCheck %s
// CHECK: g1wb-gc: thread {{[0-9]+}} runs on a stack that the collector does not know
#include "checks.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum { STACK_SIZE = 128 << 10 };

/* In malloc memory, where nothing is scanned. */
static ucontext_t *scheduler, *task;
static struct g1wb_gc_weak *weak;
static volatile int finished;

static void run_task(int value) {
  ref pair = new_pair_with(value);
  weak = g1wb_gc_weak_new(pair);
  wipe_stack();
  CHECK(swapcontext(task, scheduler) == 0);
  CHECK(is_pair_with(pair, value));
  collect_all_ways();
  finished = is_pair_with(pair, value);
}

static void prepare(void *stack) {
  scheduler = malloc(sizeof *scheduler);
  task = malloc(sizeof *task);
  CHECK(stack && getcontext(task) == 0);
  task->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
  task->uc_link = scheduler;
}

static void resume(void) {
  CHECK(swapcontext(scheduler, task) == 0);
}

static void begin(void *stack) {
  prepare(stack);
  makecontext(task, (void (*)(void))run_task, 1, 6);
  resume();
}

static void run_on(void *stack) {
  ref own = new_pair_with(1);
  begin(stack);
  collect_all_ways();
  resume();
  CHECK(finished && is_pair_with(own, 1));
}

static void *map_stack(void) {
  return mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

SCENARIO(a_stack_from_malloc, PASSES) {
  run_on(malloc(STACK_SIZE));
}

SCENARIO(a_static_stack, PASSES) {
  static char stack[STACK_SIZE];
  run_on(stack);
}

SCENARIO(a_stack_on_the_stack, PASSES) {
  char stack[STACK_SIZE];
  run_on(stack);
}

SCENARIO(a_stack_that_is_an_old_object, PASSES) {
  roots.other = g1wb_gc_alloc_bytes(STACK_SIZE);
  g1wb_gc_collect();
  run_on(roots.other);
}

/* On sparc32 a context has the thread pointer among its registers, and so stays with its thread. */
#if !defined __sparc__ || defined __arch64__
SCENARIO(another_thread_resumes_it, PASSES) {
  begin(map_stack());
  apart(collect_all_ways);
  apart(resume);
  CHECK(finished);
}
#endif

static void *stack;

static void begin_on_stack(void) {
  begin(stack);
}

static void check_alive(void) {
  CHECK(g1wb_gc_weak_get(weak));
}

#define GOES_WITH_ITS_STACK(name, make, drop)                                                      \
  static void make_##name(void) {                                                                  \
    stack = (make);                                                                                \
  }                                                                                                \
  static void drop_##name(void) {                                                                  \
    drop;                                                                                          \
    stack = NULL;                                                                                  \
  }                                                                                                \
  SCENARIO(name, PASSES) {                                                                         \
    apart(make_##name);                                                                            \
    apart(begin_on_stack);                                                                         \
    apart(collect_all_ways);                                                                       \
    apart(check_alive);                                                                            \
    apart(drop_##name);                                                                            \
    apart(collect_all_ways);                                                                       \
    CHECK(!g1wb_gc_weak_get(weak));                                                                \
  }

GOES_WITH_ITS_STACK(it_is_freed, malloc(STACK_SIZE), free(stack))
GOES_WITH_ITS_STACK(it_is_unmapped, map_stack(), munmap(stack, STACK_SIZE))
GOES_WITH_ITS_STACK(it_is_taken_away_unseen, map_stack(), mprotect(stack, STACK_SIZE, PROT_NONE))
GOES_WITH_ITS_STACK(it_is_garbage, g1wb_gc_alloc_bytes(STACK_SIZE), (void)0)

static jmp_buf *outside, *inside;

static void run_with_jumps(void) {
  ref volatile pair = new_pair_with(8);
  if (!_setjmp(*inside))
    _longjmp(*outside, 1);
  collect_all_ways();
  finished = is_pair_with(pair, 8);
  _longjmp(*outside, 1);
}

SCENARIO(it_switches_by_longjmp, PASSES) {
  outside = malloc(sizeof *outside);
  inside = malloc(sizeof *inside);
  ref volatile own = new_pair_with(1);
  prepare(map_stack());
  makecontext(task, run_with_jumps, 0);
  if (!_setjmp(*outside))
    resume();
  collect_all_ways();
  if (!_setjmp(*outside))
    _longjmp(*inside, 1);
  CHECK(finished && is_pair_with(own, 1));
}

/* The test's own switcher is the C library's, where the collector cannot see it. */
#ifdef __x86_64__
#include <dlfcn.h>
#define UNSEEN(name) ((__typeof__(name) *)dlsym(dlopen("libc.so.6", RTLD_NOW), #name))
#else
extern __typeof__(makecontext) unseen_makecontext __asm__("makecontext");
extern __typeof__(swapcontext) unseen_swapcontext __asm__("swapcontext");
#define UNSEEN(name) unseen_##name
#endif

static void *switch_unseen(void *to) {
  CHECK(UNSEEN(swapcontext)(to == task ? scheduler : task, to) == 0);
  return to;
}

static void run_with_own_switcher(void) {
  ref pair = new_pair_with(2);
  CHECK(g1wb_gc_switch_stack(switch_unseen, scheduler) == scheduler);
  collect_all_ways();
  finished = is_pair_with(pair, 2);
}

SCENARIO(a_switcher_of_the_programs_own, PASSES) {
  ref own = new_pair_with(1);
  prepare(stack = map_stack());
  UNSEEN(makecontext)(task, run_with_own_switcher, 0);
  CHECK(g1wb_gc_add_stack(stack, STACK_SIZE) == 0);
  g1wb_gc_switch_stack(switch_unseen, task);
  collect_all_ways();
  g1wb_gc_switch_stack(switch_unseen, task);
  CHECK(finished && is_pair_with(own, 1));
  CHECK(g1wb_gc_remove_stack(stack) == 0);
  CHECK(g1wb_gc_remove_stack(stack) == EINVAL);
}

SCENARIO(a_call_on_an_unknown_stack, ONLY_BY_NAME) {
  prepare(map_stack());
  UNSEEN(makecontext)(task, run_with_own_switcher, 0);
  switch_unseen(task);
}

static void spin(void) {
  for (finished = 1;;) {
  }
}

static void *spin_on_unknown_stack(void *unused) {
  prepare(map_stack());
  UNSEEN(makecontext)(task, spin, 0);
  switch_unseen(task);
  return unused;
}

SCENARIO(a_pause_beside_one, ONLY_BY_NAME) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, spin_on_unknown_stack, NULL) == 0);
  while (!finished)
    sched_yield();
  churn();
}

#ifdef PLAIN
struct generator {
  ucontext_t context;
  char stack[STACK_SIZE / 4];
};
static struct generator *current;

static void yield_once(void) {
  swapcontext(&current->context, scheduler);
}

SCENARIO(dropped_generators_do_not_keep_each_other, PASSES) {
  scheduler = malloc(sizeof *scheduler);
  for (int i = 0; i < 500; i++) {
    struct generator *next = current = g1wb_gc_malloc(sizeof *next);
    CHECK(getcontext(&next->context) == 0);
    next->context.uc_stack = (stack_t){.ss_sp = next->stack, .ss_size = sizeof next->stack};
    makecontext(&next->context, yield_once, 0);
    CHECK(swapcontext(scheduler, &next->context) == 0);
  }
  g1wb_gc_collect();
  CHECK(counter(G1WB_GC_USED_BYTES) < 4 << 20);
}
#endif

static void *schedulers_place[5], *tasks_place[5];

OPAQUE static void jump_to(void **place) {
  __builtin_longjmp(place, 1);
}

OPAQUE static void hand_over(void **from, void **to) {
  if (!__builtin_setjmp(from))
    jump_to(to);
}

static void hold_pair_across_jump(void) {
  ref volatile pair = new_pair_with(3);
  hand_over(tasks_place, schedulers_place);
  _exit(!is_pair_with(pair, 3));
}

SCENARIO(gccs_own_jumps, PASSES) {
  prepare(malloc(STACK_SIZE));
  makecontext(task, hold_pair_across_jump, 0);
  if (!__builtin_setjmp(schedulers_place))
    resume();
  collect_all_ways();
  hand_over(schedulers_place, tasks_place);
  CHECK(false);
}

static void spin_until_told(void) {
  for (finished = 1; finished == 1;) {
  }
}

static void *run_with_signals_blocked(void *unused) {
  prepare(malloc(STACK_SIZE));
  makecontext(task, spin_until_told, 0);
  sigfillset(&task->uc_sigmask);
  resume();
  return unused;
}

SCENARIO(one_that_blocks_all_signals_is_stopped, PASSES) {
  pthread_t thread;
  CHECK(new_node(0, NULL) && pthread_create(&thread, NULL, run_with_signals_blocked, NULL) == 0);
  while (!finished) {
  }
  g1wb_gc_collect();
  finished = 2;
  CHECK(pthread_join(thread, NULL) == 0);
}
