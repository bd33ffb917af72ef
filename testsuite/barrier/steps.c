/* SPDX-License-Identifier: MIT */
/* Each step of the barrier, executed. */
// REQUIRES: cunit
// RUN: %each(-O0 -O1 -O2 -O3 -Os -Og) %execute $flag -g
// RUN: %execute -O2 -fPIC
// RUN: %execute -O2 -fno-pie -no-pie
// RUN: %execute -O2 -flto
// RUN: %execute -O2 %arg-slow-path=call
// RUN: %execute -O2 %arg-region-size=4K %arg-card-size=128
// RUN: %execute -O2 %arg-region-size=32m %arg-card-size=1024
// RUN: %each(-O0 -O2) %execute $flag %arg-heap-check=off -DNO_HEAP_CHECK
// RUN: %each(-O0 -O2) %execute $flag %arg-region-filter=off -DNO_REGION_FILTER
// RUN: %control
#include "harness.h"

#include <stdlib.h>

typedef struct node *G1WB_REF node_ref;
struct node {
  long key;
  node_ref next;
};

OPAQUE static void set_next(struct node *n, node_ref v) {
  n->next = v;
}

static struct node *with_slot_at(void *slot) {
  return (struct node *)((char *)slot - offsetof(struct node, next));
}

TEST(region_filter_compares_the_slot_and_not_its_object) {
  struct node *straddler = with_slot_at(at(2, 0));
  set_next(straddler, (node_ref)at(2, 0) - 1);
  EXPECT_LOGGED(&straddler->next);

  set_next(straddler, (node_ref)at(3, 0) - 1);
#ifdef NO_REGION_FILTER
  EXPECT_LOGGED(&straddler->next);
#else
  EXPECT_NOTHING_LOGGED();
#endif
  set_next(straddler, at(3, 0));
  EXPECT_LOGGED(&straddler->next);
}

TEST(filters_compare_whole_words) {
  struct node *n = at(1, 0);
  uintptr_t top_bit = ~(UINTPTR_MAX >> 1);
  set_next(n, (node_ref)((uintptr_t)n ^ top_bit));
  EXPECT_LOGGED(&n->next);
  set_next(n, (node_ref)top_bit);
  EXPECT_LOGGED(&n->next);
}

TEST(null_check) {
  struct node *n = at(1, 0);
  set_next(n, NULL);
  EXPECT_NOTHING_LOGGED();
  set_next(n, far_value());
  CU_ASSERT_PTR_EQUAL(n->next, far_value());
  EXPECT_LOGGED(&n->next);
}

#ifndef NO_HEAP_CHECK
static struct node global;

TEST(heap_check_passes_only_the_heap) {
  struct node on_stack;
  struct node *allocated = malloc(sizeof *allocated);
  void **first = at(0, 0);
  void **end = at(HEAP_REGIONS, 0);
  struct node *nodes[] = {&on_stack,
                          &global,
                          allocated,
                          with_slot_at(first - 1),
                          with_slot_at(end),
                          with_slot_at(first),
                          with_slot_at(end - 1)};
  for (size_t i = 0; i < sizeof nodes / sizeof(void *); i++)
    set_next(nodes[i], at(3, 0));
  EXPECT_LOGGED(first, end - 1);
  free(allocated);
}

static struct node stored_early;

__attribute__((constructor)) static void store_before_init(void) {
  set_next(&stored_early, &global);
}

TEST(stores_with_no_heap_are_harmless) {
  CU_ASSERT_PTR_EQUAL(stored_early.next, &global);
  struct node *n = at(1, 0);
  g1wb_shutdown();
  set_next(n, far_value());
  restart_heap(0);
  EXPECT_NOTHING_LOGGED();
  set_next(n, far_value());
  EXPECT_LOGGED(&n->next);
}
#endif

TEST(card_check_skips_a_dirty_card) {
  size_t card = g1wb_card_size();
  set_next(with_slot_at(at(1, card)), far_value());
  set_next(with_slot_at(at(1, 2 * card - sizeof(void *))), far_value());
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), 1);
  set_next(with_slot_at(at(1, 2 * card)), far_value());
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), 2);
  EXPECT_LOGGED(at(1, card), at(1, 2 * card));
}

TEST(card_check_skips_young_regions) {
  struct node *n = at(1, 0);
  g1wb_set_young(n, g1wb_region_size());
  set_next(n, far_value());
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), 0);
  g1wb_set_old(n, g1wb_region_size());
  set_next(n, far_value());
  EXPECT_LOGGED(&n->next);
}

TEST(a_card_is_dirtied_again_after_each_drain) {
  struct node *n = at(1, 0);
  for (int round = 0; round < 3; round++) {
    set_next(n, far_value());
    EXPECT_LOGGED(&n->next);
    EXPECT_NOTHING_LOGGED();
  }
}

TEST(enqueue_is_inline_until_the_buffer_is_full) {
  enum { ENTRIES = 4, CARDS = 3 * ENTRIES + 1 };
  restart_heap(ENTRIES);
  for (size_t i = 0; i < CARDS; i++) {
    set_next(at(1, i * g1wb_card_size()), far_value());
    CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_SLOW_CALLS), i / ENTRIES + 1);
    CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_BACKLOG), i / ENTRIES * ENTRIES);
  }
  EXPECT_RANGE_LOGGED(at(1, 0), CARDS * g1wb_card_size());
}
