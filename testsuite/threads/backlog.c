/* SPDX-License-Identifier: MIT */
/* Back-pressure, the bound on queue memory, and the counters. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %control
#include "threading.h"

struct relief {
  atomic_int calls, depth, deepest;
  _Atomic size_t longest_backlog;
};

static void relieve_by_refining(void *data) {
  struct relief *relief = data;
  relief->calls++;
  size_t backlog = (size_t)refine(NULL, NULL);
  if (backlog > relief->longest_backlog)
    relief->longest_backlog = backlog;
  errno = EDOM;
}

TEST(the_callback_runs_when_the_limit_is_passed) {
  static struct relief relief;
  restart_heap(4);
  CU_ASSERT_EQUAL(g1wb_set_backlog_limit(8, relieve_by_refining, &relief), 0);
  store_cards(0, 12);
  CU_ASSERT_EQUAL(relief.calls, 0);
  errno = ERANGE;
  store_cards(12, 109);
  CU_ASSERT_EQUAL(errno, ERANGE);
  CU_ASSERT_EQUAL(relief.calls, 10);
  CU_ASSERT_EQUAL(relief.longest_backlog, 12);
  EXPECT_CARDS_LOGGED(120, 1);
}

static void relieve_by_storing(void *data) {
  struct relief *relief = data;
  if (++relief->depth > relief->deepest)
    relief->deepest = relief->depth;
  store_cards(100, 20);
  relief->depth--;
}

TEST(the_callback_may_store_and_is_not_reentered) {
  static struct relief relief;
  restart_heap(2);
  g1wb_set_backlog_limit(0, relieve_by_storing, &relief);
  store_cards(0, 100);
  CU_ASSERT_EQUAL(relief.deepest, 1);
  EXPECT_CARDS_LOGGED(0, 120);
}

TEST(null_or_a_new_heap_removes_the_limit) {
  static struct relief relief;
  g1wb_set_backlog_limit(0, relieve_by_refining, &relief);
  g1wb_set_backlog_limit(0, NULL, NULL);
  store_cards(0, 1000);
  g1wb_set_backlog_limit(0, relieve_by_refining, &relief);
  restart_heap(0);
  store_cards(0, 1000);
  CU_ASSERT_EQUAL(relief.calls, 0);
  EXPECT_CARDS_LOGGED(0, 1000);
  g1wb_shutdown();
  CU_ASSERT_EQUAL(g1wb_set_backlog_limit(0, NULL, NULL), EINVAL);
}

/* A word for each card, and a tenth more for the buffers' headers and for spare ones. */
static size_t memory_bound(void) {
  return heap_size() / g1wb_card_size() * sizeof(void *) * 11 / 10;
}

TEST(stale_entries_do_not_pile_up) {
  for (int round = 0; round < 100; round++) {
    g1wb_set_old(at(0, 0), g1wb_region_size());
    store_cards(0, 1000);
  }
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) <= memory_bound());
  EXPECT_CARDS_LOGGED(0, 1000);
}

TEST(nearly_empty_buffers_do_not_pile_up) {
  for (size_t card = 0; card < 10000; card++)
    hand_over_cards(card, 1);
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) <= memory_bound());
  EXPECT_CARDS_LOGGED(0, 10000);
}

static void *store_ten_cards_and_park(void *first) {
  store_cards((size_t)first, 10);
  park();
  return NULL;
}

TEST(the_counters_cover_every_thread) {
  restart_heap(4);
  pthread_t other = start(store_ten_cards_and_park, 0);
  await_parked();
  store_cards(10, 5);
  EXPECT_COUNTER(G1WB_CARDS_LOGGED, 15);
  EXPECT_COUNTER(G1WB_SLOW_CALLS, 3 + 2);
  EXPECT_COUNTER(G1WB_BUFFERS_HANDED_OVER, 2 + 1);
  EXPECT_COUNTER(G1WB_BACKLOG, 8 + 4);
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) >= 5 * sizeof(void *[4]));

  release();
  join(other);
  EXPECT_COUNTER(G1WB_BUFFERS_HANDED_OVER, 4);
  EXPECT_COUNTER(G1WB_BACKLOG, 14);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 14);
  EXPECT_COUNTER(G1WB_BACKLOG, 0);
  EXPECT_COUNTER(G1WB_CARDS_LOGGED, 15);
  EXPECT_COUNTER(G1WB_TABLE_BYTES, heap_size() / g1wb_card_size() + HEAP_REGIONS / 8);

  g1wb_shutdown();
  for (enum g1wb_counter counter = G1WB_CARDS_LOGGED; counter <= G1WB_BUFFER_BYTES; counter++)
    EXPECT_COUNTER(counter, 0);
}
