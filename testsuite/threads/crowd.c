/* SPDX-License-Identifier: MIT */
/* Many mutators and refiners run freely. Each slot is stored once, and some visit must see it. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %execute -O2 %arg-slow-path=call
// RUN: %execute -O2 %arg-barrier=card
// RUN: %control
#include "threading.h"

#include <sched.h>

enum { SLOTS = 1 << 16, MOST_THREADS = 64 };

static atomic_bool seen[SLOTS];
static atomic_int refine_errors;
static size_t mutator_count;

static void note_slots(void *begin, void *end, void *unused) {
  (void)unused;
  ref *slots = slot_on(0);
  for (ref *slot = begin; slot < (ref *)end; slot++)
    if (__atomic_load_n(slot, __ATOMIC_RELAXED))
      atomic_store_explicit(&seen[slot - slots], true, memory_order_relaxed);
}

static void refine_now(void *unused) {
  if (refine(note_slots, unused) < 0)
    refine_errors++;
}

/* The odd stride scatters each thread's slots over all the cards. */
static void *mutate(void *number) {
  ref *slots = slot_on(0);
  for (size_t i = (size_t)number; i < SLOTS; i += mutator_count) {
    __atomic_store_n(&slots[i * 40503 % SLOTS], far_value(), __ATOMIC_RELAXED);
    if (i % 4093 == 0)
      sched_yield();
  }
  return NULL;
}

/* Under barrier=card there is nothing to wait for, so it polls. */
static void *keep_refining(void *unused) {
  for (int error; (error = g1wb_refine_wait()) != ECANCELED;) {
    refine_now(NULL);
    if (error)
      sched_yield();
  }
  return unused;
}

static void run_crowd(size_t mutators, size_t refiners) {
  pthread_t threads[MOST_THREADS + 3];
  mutator_count = mutators;
  for (size_t i = 0; i < mutators + refiners; i++)
    threads[i] = i < refiners ? start(keep_refining, 0) : start(mutate, i - refiners);
  for (size_t i = 0; i < mutators; i++)
    join(threads[refiners + i]);
  g1wb_drain(note_slots, NULL); /* with the refiners still at work */

  size_t missed = 0;
  for (size_t i = 0; i < SLOTS; i++)
    missed += !seen[i];
  CU_ASSERT_EQUAL(missed, 0);

  g1wb_refine_stop();
  for (size_t i = 0; i < refiners; i++)
    join(threads[i]);
  for (size_t i = 0; i < SLOTS; i++)
    seen[i] = false;
  CU_ASSERT_EQUAL(refine_errors, 0);
  EXPECT_NOTHING_LOGGED();
}

TEST(one_mutator_and_one_refiner) {
  restart_heap(1);
  run_crowd(1, 1);
}

TEST(four_mutators_and_three_refiners) {
  restart_heap(7);
  run_crowd(4, 3);
}

TEST(sixty_four_mutators) {
  restart_heap(4);
  run_crowd(MOST_THREADS, 2);
}

TEST(mutators_that_refine_under_back_pressure) {
  restart_heap(8);
  g1wb_set_backlog_limit(32, refine_now, NULL);
  run_crowd(8, 1);
}
