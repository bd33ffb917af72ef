/* SPDX-License-Identifier: MIT */
/* Mutators hide objects from a concurrent marker. Without satb=on every test must fail. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O2 %arg-tune=fast") %execute $flag %arg-satb=on
// RUN: %cc -O2 %s %harness -o %t && %run %t --control
// RUN: %control %arg-satb=on
#include "threading.h"

#include <sched.h>

enum { MUTATORS = 4, OBJECTS = 4096 };

static atomic_bool marked[OBJECTS];

static void *object(size_t number) {
  return at(5, number * sizeof(void *));
}

static void mark(void *value, void *unused) {
  (void)unused;
  if (value)
    marked[(void **)value - (void **)object(0)] = true;
}

/* The marker scans `scanned` first and `unscanned` last. */
static ref *scanned(void) {
  return at(0, 0);
}

static ref *unscanned(void) {
  return at(1, 0);
}

static void scan(ref *slots) {
  for (size_t i = 0; i < OBJECTS; i++)
    mark(__atomic_load_n(&slots[i], __ATOMIC_RELAXED), NULL);
}

/* The result of g1wb_marking_start is ignored, so that the controls fail by losing objects. */
static void begin_marking(void) {
  restart_heap(7);
  for (size_t i = 0; i < OBJECTS; i++) {
    unscanned()[i] = object(i);
    marked[i] = false;
  }
  g1wb_marking_start();
  scan(scanned());
}

static void expect_all_marked(void) {
  scan(unscanned());
  g1wb_marking_drain(mark, NULL);
  size_t lost = 0;
  for (size_t i = 0; i < OBJECTS; i++)
    lost += !marked[i];
  CU_ASSERT_EQUAL(lost, 0);
}

static void hide(size_t number) {
  scanned()[number] = unscanned()[number];
  unscanned()[number] = NULL;
}

static void *hide_one_and_park(void *number) {
  hide((size_t)number);
  park();
  return NULL;
}

TEST(an_object_moves_behind_the_marker) {
  begin_marking();
  pthread_t mutator = start(hide_one_and_park, 17);
  await_parked();
  expect_all_marked();
  release();
  join(mutator);
}

static atomic_int running;

static void *hide_a_share(void *first) {
  for (size_t i = (size_t)first; i < OBJECTS; i += MUTATORS)
    hide(i);
  running--;
  return NULL;
}

TEST(mutators_hide_everything_and_exit_while_the_marker_polls) {
  begin_marking();
  pthread_t mutators[MUTATORS];
  running = MUTATORS;
  for (size_t i = 0; i < MUTATORS; i++)
    mutators[i] = start(hide_a_share, i);
  while (running) {
    g1wb_marking_poll(mark, NULL);
    sched_yield();
  }
  for (size_t i = 0; i < MUTATORS; i++)
    join(mutators[i]);
  expect_all_marked();
}

TEST(repeated_values_take_bounded_memory_and_crowd_none_out) {
  begin_marking();
  volatile ref *busy = at(2, 0);
  for (size_t i = 0; i < heap_size() / 8; i++)
    *busy = object(0);
  hide(17);
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) < heap_size() / 4);
  expect_all_marked();
}

static void *hide_across_two_markings(void *unused) {
  hide(1);
  park();
  hide(2);
  return unused;
}

TEST(stopping_empties_the_queues_of_other_threads) {
  begin_marking();
  pthread_t mutator = start(hide_across_two_markings, 0);
  await_parked();
  g1wb_marking_stop();
  g1wb_marking_start();
  release();
  join(mutator);
  CU_ASSERT_EQUAL(g1wb_marking_drain(mark, NULL), 1);
  CU_ASSERT(marked[2]);
}

static void poll_values(void *count) {
  *(size_t *)count += g1wb_marking_poll(mark, NULL);
}

TEST(a_mutator_is_called_back_when_too_many_values_wait) {
  begin_marking();
  size_t polled = 0;
  g1wb_set_marking_limit(100, poll_values, &polled);
  for (size_t i = 0; i < OBJECTS; i++)
    __atomic_store_n(&unscanned()[i], NULL, __ATOMIC_RELAXED);
  size_t left = g1wb_marking_drain(mark, NULL);
  CU_ASSERT(polled + left == OBJECTS && left < 120);
}
