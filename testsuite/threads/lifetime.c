/* SPDX-License-Identifier: MIT */
/* A thread's life from its first store to its last destructor, and across heaps. */
// REQUIRES: cunit
// RUN: %execute -O2
// RUN: %execute -O0 -DSHORT_LIVED_THREADS=100
// RUN: %control -DSHORT_LIVED_THREADS=100
#include "threading.h"

#include <limits.h>

#ifndef SHORT_LIVED_THREADS
#ifdef __sparc__ /* an emulator starts threads slowly */
#define SHORT_LIVED_THREADS 1000
#else
#define SHORT_LIVED_THREADS 10000
#endif
#endif

static void *store_one_card(void *card) {
  store_cards((size_t)card, 1);
  return NULL;
}

TEST(exit_hands_the_cards_over) {
  join(start(store_one_card, 7));
  CU_ASSERT_EQUAL(refine(NULL, NULL), 1);
}

TEST(short_lived_threads_reuse_buffers) {
  join(start(store_one_card, 0));
  uint64_t one_buffer = g1wb_read_counter(G1WB_BUFFER_BYTES);
  for (size_t card = 1; card < SHORT_LIVED_THREADS; card++)
    join(start(store_one_card, card));
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) <= (SHORT_LIVED_THREADS / 256 + 2) * one_buffer);
  EXPECT_CARDS_LOGGED(0, SHORT_LIVED_THREADS);
}

#ifndef __SANITIZE_THREAD__ /* it has forgotten a thread before its last round ends */
/* Round 0 is the thread's body. The others are the C library's rounds of destructors. */
enum { LAST_ROUND = PTHREAD_DESTRUCTOR_ITERATIONS, CARDS_A_ROUND = 3 };
static _Thread_local size_t this_round, first_storing_round;
static pthread_key_t before_the_runtimes_key, after_the_runtimes_key, *chosen_key;

static void run_round(void *unused) {
  (void)unused;
  if (this_round >= first_storing_round)
    store_cards(this_round * CARDS_A_ROUND, CARDS_A_ROUND);
  if (this_round++ < LAST_ROUND)
    pthread_setspecific(*chosen_key, chosen_key);
}

static void *run_rounds(void *first) {
  first_storing_round = (size_t)first;
  run_round(NULL);
  return NULL;
}

/* Destructors run in the order in which their keys were made. */
__attribute__((constructor)) static void make_keys(void) {
  pthread_key_create(&before_the_runtimes_key, run_round);
  g1wb_thread_self();
  pthread_key_create(&after_the_runtimes_key, run_round);
}

static void expect_rounds_logged_from(size_t first) {
  restart_heap(2);
  pthread_key_t *keys[] = {&before_the_runtimes_key, &after_the_runtimes_key};
  for (size_t i = 0; i < 2; i++) {
    chosen_key = keys[i];
    join(start(run_rounds, first));
    /* The next thread gets the same stack, and so the same thread-local storage. */
    join(start(store_one_card, first * CARDS_A_ROUND));
    EXPECT_CARDS_LOGGED(first * CARDS_A_ROUND, (LAST_ROUND + 1 - first) * CARDS_A_ROUND);
  }
}

TEST(stores_in_destructors_of_every_round) {
  expect_rounds_logged_from(0);
}

TEST(a_first_store_in_a_destructor_of_any_round) {
  for (size_t round = 1; round <= LAST_ROUND; round++)
    expect_rounds_logged_from(round);
}
#endif

static void *store_around_each_pause(void *first) {
  store_cards((size_t)first, 3);
  park();
  store_cards((size_t)first + 1, 3); /* with no heap */
  park();
  store_cards((size_t)first + 2, 10);
  park();
  return NULL;
}

TEST(a_new_heap_leaves_nothing_stale_in_a_living_thread) {
  pthread_t other = start(store_around_each_pause, 20);
  await_parked();
  g1wb_shutdown();
  EXPECT_COUNTER(G1WB_BUFFER_BYTES, 0);
  release();
  await_parked();
  restart_heap(2);
  EXPECT_NOTHING_LOGGED();
  release();
  await_parked();
  EXPECT_COUNTER(G1WB_BACKLOG, 8);
  EXPECT_CARDS_LOGGED(22, 10);
  g1wb_shutdown();
  release();
  join(other);
  EXPECT_COUNTER(G1WB_BUFFER_BYTES, 0);
}
