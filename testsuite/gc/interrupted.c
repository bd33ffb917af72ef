/* SPDX-License-Identifier: MIT */
/* A thread is stopped at each instruction of its allocations, stores and copies in turn. It steps
   by the trap flag, and at the chosen instruction waits in its handler while another collects. */
// REQUIRES: x86-64, native
// RUN: %each(-O0 -O2 -O3) %plain-gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -Os %s -o %t && %run %t
// RUN: %plain-gc-cc -O2 %arg-keep-alive=calls %s -o %t
// In one run of five a stale word keeps the array all the same.
// RUN: for try in {1..12}; do %run %t a_biased_address || break; done 2>&1 | grep "not so: total"
#include "checks.h"

#include <semaphore.h>
#include <signal.h>
#include <ucontext.h>

enum { TRAP_FLAG = 0x100, COUNT = 12 };

static sem_t asked, answered;
static volatile long steps_left;

static void *collect_on_request(void *unused) {
  while (sem_wait(&asked) == 0) {
    allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 2);
    sem_post(&answered);
  }
  return unused;
}

extern char __executable_start[], etext[];

/* Only the program's own instructions count; the collector may have its lock. */
static void step(int number, siginfo_t *details, void *data) {
  (void)number, (void)details;
  greg_t *registers = ((ucontext_t *)data)->uc_mcontext.gregs;
  if (registers[REG_RIP] < (greg_t)__executable_start || registers[REG_RIP] >= (greg_t)etext ||
      steps_left--)
    return;
  registers[REG_EFL] &= ~TRAP_FLAG;
  sem_post(&asked);
  CHECK(sem_wait(&answered) == 0);
}

OPAQUE static void set_trap_flag(long flag) {
  __builtin_ia32_writeeflags_u64((__builtin_ia32_readeflags_u64() & ~TRAP_FLAG) | flag);
}

/* The registers and the stack keep no address from PREPARE, since another thread runs that. */
static void stop_everywhere(void (*prepare)(void), void (*run)(void), void (*check)(void)) {
  pthread_t thread;
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.nursery_size = 20000}) == 0);
  CHECK(sem_init(&asked, 0, 0) == 0 && sem_init(&answered, 0, 0) == 0);
  CHECK(pthread_create(&thread, NULL, collect_on_request, NULL) == 0);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
  roots.array = g1wb_gc_alloc_slots(1000);
  g1wb_gc_collect();
  long count = 0;
  do {
    CHECK(g1wb_gc_alloc_bytes(1)); /* so that it has a buffer */
    apart(prepare);
    wipe_stack();
    steps_left = count++;
    set_trap_flag(TRAP_FLAG);
    run();
    set_trap_flag(0);
    apart(churn);
    apart(check);
  } while (steps_left < 0);
  CHECK(count > 20);
}

/* Each young pair is held by one slot of a young table, until it is moved into an old one. */
static void make_table(void) {
  ref *table = roots.other = g1wb_gc_alloc_slots(COUNT);
  for (long i = 0; i < COUNT; i++)
    table[i] = new_pair_with(i);
}

static void check_table(void) {
  for (long i = 0; i < COUNT; i++)
    CHECK(is_pair_with(roots.array[500 + i], i));
}

OPAQUE static void move_one_by_one(void) {
  ref volatile *from = roots.other, *to = roots.array + 500;
  for (long i = 0; i < COUNT; i++) {
    ref pair = from[i];
    from[i] = NULL;
    to[i] = pair;
  }
}

SCENARIO(single_stores, PASSES) {
  stop_everywhere(make_table, move_one_by_one, check_table);
}

static volatile long length = COUNT;

OPAQUE static void move_in_a_loop(void) {
  ref *from = roots.other, *to = roots.array + 500;
  for (long i = 0, count = length; i < count; i++) {
    to[i] = from[i];
    from[i] = NULL;
  }
}

SCENARIO(a_loop_whose_barrier_comes_after_it, PASSES) {
  stop_everywhere(make_table, move_in_a_loop, check_table);
}

OPAQUE static void allocate_and_link(void) {
  ref *from = roots.other;
  for (long i = 0; i < 3; i++) {
    ref node = new_node(i, from[i]->next);
    from[i] = NULL;
    roots.array[500 + i] = node;
  }
  memcpy(roots.array + 503, from + 3, (COUNT - 3) * sizeof(ref));
  roots.other = NULL;
}

SCENARIO(allocations_and_a_copy, PASSES) {
  stop_everywhere(make_table, allocate_and_link, check_table);
}

static long total;

static void make_numbers(void) {
  long *numbers = roots.other = g1wb_gc_alloc_bytes(COUNT * sizeof *numbers);
  for (long i = 0; i < COUNT; i++)
    numbers[i] = i;
}

OPAQUE static void add_numbers(long first, long end) {
  const long *numbers = roots.other;
  long sum = 0;
  roots.other = NULL;
  for (long i = first; i < end; i++)
    sum += numbers[i - first] * i;
  total = sum;
}

static void add_from_far(void) {
  add_numbers(1000000, 1000000 + length);
}

static void check_total(void) {
  CHECK(total == 1000000L * (COUNT * (COUNT - 1) / 2) + (COUNT - 1) * COUNT * (2 * COUNT - 1) / 6);
}

SCENARIO(a_biased_address, PASSES) {
  stop_everywhere(make_numbers, add_from_far, check_total);
}
