/* SPDX-License-Identifier: MIT */
/* The runtime's calls, with no emitted barrier involved. */
// REQUIRES: cunit
// RUN: %execute -O2 -static -Wl,--wrap=malloc
// RUN: %execute -O2 -static -Wl,--wrap=malloc %arg-region-size=4K %arg-card-size=1024 -DREGION=4096 -DCARD=1024
#include "harness.h"

#include <errno.h>

#ifndef REGION
#define REGION (1 << 20)
#define CARD 512
#endif

static bool out_of_memory;
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size) {
  return out_of_memory ? NULL : __real_malloc(size);
}

static int init(void *heap, size_t size, size_t entries) {
  return g1wb_init(
      &(struct g1wb_config){.heap = heap, .heap_size = size, .buffer_entries = entries});
}

TEST(the_sizes_come_from_the_compiler) {
  g1wb_shutdown();
  CU_ASSERT_EQUAL(g1wb_region_size(), REGION);
  CU_ASSERT_EQUAL(g1wb_card_size(), CARD);
}

TEST(init_refuses_a_bad_heap) {
  CU_ASSERT_EQUAL(init(at(0, 0), REGION, 0), EBUSY);
  g1wb_shutdown();
  g1wb_shutdown();
  CU_ASSERT_EQUAL(g1wb_init(NULL), EINVAL);
  CU_ASSERT_EQUAL(init(NULL, REGION, 0), EINVAL);
  CU_ASSERT_EQUAL(init(at(0, 0), 0, 0), EINVAL);
  CU_ASSERT_EQUAL(init(at(0, CARD), REGION, 0), EINVAL);
  CU_ASSERT_EQUAL(init(at(0, 0), REGION + CARD, 0), EINVAL);
  CU_ASSERT_EQUAL(init(at(1, 0), -(size_t)REGION, 0), EINVAL);
  CU_ASSERT_EQUAL(init(at(0, 0), REGION, SIZE_MAX), EINVAL);
  CU_ASSERT_EQUAL(init(at(0, 0), REGION, 1), 0);
}

TEST(calls_with_no_heap_are_harmless) {
  g1wb_shutdown();
  g1wb_post_range(at(0, 0), REGION);
  g1wb_pre_range(at(0, 0), REGION);
  g1wb_flush();
  g1_wb_post(at(0, 0), NULL);
  CU_ASSERT_EQUAL(g1wb_drain(NULL, NULL), 0);
  CU_ASSERT_EQUAL(g1wb_refine(NULL, NULL, NULL), EINVAL);
  CU_ASSERT_EQUAL(g1wb_set_young(at(0, 0), REGION), EINVAL);
  CU_ASSERT_EQUAL(g1wb_marking_start(), EINVAL);
  CU_ASSERT_EQUAL(g1wb_verify(at(0, 0), REGION, NULL), EINVAL);
}

TEST(marking_needs_the_pre_write_barrier) {
  CU_ASSERT_EQUAL(g1wb_marking_start(), ENOTSUP);
}

TEST(regions_change_only_whole) {
  CU_ASSERT_EQUAL(g1wb_set_young(at(1, CARD), REGION), EINVAL);
  CU_ASSERT_EQUAL(g1wb_set_young(at(1, 0), CARD), EINVAL);
  CU_ASSERT_EQUAL(g1wb_set_old(at(HEAP_REGIONS - 1, 0), 2 * (size_t)REGION), EINVAL);
  CU_ASSERT_EQUAL(g1wb_set_old((char *)at(0, 0) - REGION, 2 * (size_t)REGION), EINVAL);
  CU_ASSERT_EQUAL(g1wb_set_young(at(1, 0), 2 * (size_t)REGION), 0);
  g1wb_post_range(at(0, REGION - 1), 2 * (size_t)REGION + 2);
  EXPECT_LOGGED(at(0, REGION - 1), at(3, 0));
}

TEST(a_logged_card_follows_its_region) {
  g1wb_post_range(at(1, 0), 1);
  g1wb_set_young(at(1, 0), REGION);
  EXPECT_NOTHING_LOGGED();
  g1wb_post_range(at(1, 0), 1);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), 1); /* the drain left it dirty */

  g1wb_post_range(at(2, 0), 1);
  g1wb_post_range(at(3, 0), 1);
  g1wb_set_old(at(2, 0), 2 * (size_t)REGION);
  g1wb_post_range(at(3, 0), 1);
  EXPECT_LOGGED(at(3, 0));
}

TEST(a_range_is_cut_to_the_heap) {
  g1wb_post_range(at(1, 1), 0);
  g1wb_post_range((char *)at(0, 0) - CARD, CARD);
  g1wb_post_range(at(HEAP_REGIONS, 0), CARD);
  EXPECT_NOTHING_LOGGED();
  g1wb_post_range((char *)at(0, 0) - CARD, CARD + 1);
  g1wb_post_range((char *)at(HEAP_REGIONS, 0) - 1, SIZE_MAX);
  EXPECT_LOGGED(at(0, 0), (char *)at(HEAP_REGIONS, 0) - 1);
  g1wb_post_range(NULL, SIZE_MAX);
  EXPECT_RANGE_LOGGED(at(0, 0), heap_size());
}

TEST(flush_hands_over_a_partial_buffer) {
  size_t visited = 1;
  g1wb_post_range(at(1, 0), 3 * (size_t)CARD);
  CU_ASSERT_EQUAL(g1wb_refine(NULL, NULL, &visited), 0);
  CU_ASSERT_EQUAL(visited, 0);
  g1wb_flush();
  CU_ASSERT_EQUAL(g1wb_refine(NULL, NULL, &visited), 0);
  CU_ASSERT_EQUAL(visited, 3);
  EXPECT_NOTHING_LOGGED();
}

static void log_again(void *begin, void *end, void *unused) {
  (void)unused;
  g1wb_post_range(begin, (size_t)((char *)end - (char *)begin));
}

TEST(what_a_visitor_logs_waits_for_the_next_drain) {
  restart_heap(2);
  g1wb_post_range(at(1, 0), 7 * (size_t)CARD);
  CU_ASSERT_EQUAL(g1wb_drain(log_again, NULL), 7);
  EXPECT_RANGE_LOGGED(at(1, 0), 7 * (size_t)CARD);
}

TEST(with_no_buffer_the_table_keeps_the_cards) {
  restart_heap(2);
  g1wb_set_young(at(0, 0), REGION);
  g1wb_post_range(at(1, 0), 3 * (size_t)CARD);
  out_of_memory = true;
  errno = EDOM;
  g1wb_post_range(at(1, 0), 3 * (size_t)REGION);
  CU_ASSERT_EQUAL(errno, EDOM);
  CU_ASSERT(g1wb_read_counter(G1WB_BACKLOG) < 8);
  size_t visited = g1wb_drain(log_again, NULL);
  out_of_memory = false;
  CU_ASSERT_EQUAL(visited, 3 * REGION / CARD);
  EXPECT_RANGE_LOGGED(at(1, 0), 3 * (size_t)REGION);
  EXPECT_NOTHING_LOGGED();
}

TEST(memory_is_a_byte_a_card_and_the_buffers_in_use) {
  size_t cards = heap_size() / CARD;
  CU_ASSERT(g1wb_read_counter(G1WB_TABLE_BYTES) <= cards + HEAP_REGIONS / 8);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_BUFFER_BYTES), 0);
  g1wb_post_range(at(0, 0), heap_size());
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) <= (cards / 256 + 1) * 260 * sizeof(void *));
  g1wb_shutdown();
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_BUFFER_BYTES) + g1wb_read_counter(G1WB_TABLE_BYTES), 0);
}

TEST(a_heap_may_start_young) {
  g1wb_shutdown();
  CU_ASSERT_EQUAL(g1wb_init(&(struct g1wb_config){
                      .heap = at(0, 0), .heap_size = heap_size(), .starts_young = 1}),
                  0);
  g1wb_set_old(at(2, 0), REGION);
  g1wb_post_range(at(0, 0), heap_size());
  EXPECT_RANGE_LOGGED(at(2, 0), REGION);
}

TEST(with_no_buffering_each_card_is_handed_over) {
  g1wb_post_range(at(1, 0), 1);
  g1wb_set_buffering(0);
  g1wb_post_range(at(2, 0), 1);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_BACKLOG), 2);
  g1wb_set_buffering(1);
  g1wb_post_range(at(3, 0), 1);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_BACKLOG), 2);
  EXPECT_LOGGED(at(1, 0), at(2, 0), at(3, 0));
}
