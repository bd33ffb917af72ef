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
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

enum { TRAP_FLAG = 0x100, COUNT = 12 };

static sem_t asked, answered;
static volatile long steps_left;
static void (*before_collecting)(void);
static sigjmp_buf way_out;
static bool jumps_out;

static void *collect_on_request(void *unused) {
  while (sem_wait(&asked) == 0) {
    if (before_collecting)
      apart(before_collecting);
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
  if (jumps_out)
    siglongjmp(way_out, 1);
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
  static long count;
  do {
    CHECK(g1wb_gc_alloc_bytes(1)); /* so that it has a buffer */
    apart(prepare);
    wipe_stack();
    steps_left = count++;
    if (!sigsetjmp(way_out, true)) {
      set_trap_flag(TRAP_FLAG);
      run();
    }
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

static void make_table_and_forget_last(void) {
  memset(roots.array + 500, 0, COUNT * sizeof(ref));
  churn();
  make_table();
}

static void check_what_was_moved(void) {
  for (long i = 0; i < COUNT; i++)
    CHECK(!roots.array[500 + i] || is_pair_with(roots.array[500 + i], i));
}

SCENARIO(a_handler_that_jumps_out_before_the_barrier, PASSES) {
  jumps_out = true;
  stop_everywhere(make_table_and_forget_last, move_in_a_loop, check_what_was_moved);
}

/* Two old objects on one card. Neither thread has a word that points into the other's. */
static uintptr_t hidden_bytes, hidden_holder;

static void make_neighbours(void) {
  while (!hidden_bytes || (hidden_bytes ^ hidden_holder) >= 128) {
    void *bytes = g1wb_gc_alloc_bytes(8), *holder = g1wb_gc_alloc_slots(1);
    CHECK(g1wb_gc_pin(bytes) == 0 && g1wb_gc_pin(holder) == 0);
    hidden_bytes = hidden(bytes);
    hidden_holder = hidden(holder);
  }
  churn();
  *(ref *)~hidden_holder = NULL;
  roots.other = new_node(0, NULL);
}

OPAQUE static void write_address_into_bytes(void) {
  for (int i = 0; i < 2; i++)
    *(ref volatile *)~hidden_bytes = roots.other;
}

static void store_into_neighbour(void) {
  ref pair = new_pair_with(7);
  *(ref *)~hidden_holder = pair;
}

static void check_neighbour(void) {
  CHECK(steps_left >= 0 || is_pair_with(*(ref *)~hidden_holder, 7));
}

SCENARIO(a_barrier_that_has_dirtied_a_neighbours_card, PASSES) {
  before_collecting = store_into_neighbour;
  stop_everywhere(make_neighbours, write_address_into_bytes, check_neighbour);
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
