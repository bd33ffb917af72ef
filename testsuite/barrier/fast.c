/* SPDX-License-Identifier: MIT */
/* tune=fast has no filters, and enqueues in a stub. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -Os "-O2 -fPIC" "-O2 -flto" "-O2 %arg-slow-path=call" "-O2 %arg-heap-check=off") %execute $flag %arg-tune=fast
// RUN: %reported -O2 %arg-tune=fast
// RUN: %control %arg-tune=fast
#include "harness.h"

typedef char *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
struct node {
  ref a, b, c;
  word tagged;
};

OPAQUE static void set(ref *slot, ref v) {
  *slot = v; // wb: slot
}

TEST(every_store_to_an_old_card_is_logged) {
  set(at(1, 0), at(1, 8));
  set(at(2, 0), NULL);
  set(at(3, 0), far_value());
  g1wb_set_young(at(4, 0), g1wb_region_size());
  set(at(4, 0), far_value());
  EXPECT_LOGGED(at(1, 0), at(2, 0), at(3, 0));
}

TEST(the_stub_fills_each_buffer) {
  enum { ENTRIES = 4, CARDS = 3 * ENTRIES + 1 };
  restart_heap(ENTRIES);
  for (size_t i = 0; i < 2 * CARDS; i++) {
    set(at(1, i / 2 * g1wb_card_size()), far_value());
    CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_SLOW_CALLS), i / 2 / ENTRIES + 1);
    CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), i / 2 + 1);
  }
  EXPECT_RANGE_LOGGED(at(1, 0), CARDS * g1wb_card_size());
}

OPAQUE static void set_three(struct node *n, ref v) {
  n->b = v; // wb: slot
  n->c = v; // wb: slot
  n->a = v; // wb: slot
}

TEST(neighbours_on_one_card_or_two) {
  for (int words = -4; words <= 1; words++) {
    struct node *n = (struct node *)((ref *)at(1, 1024) + words);
    set_three(n, far_value());
    EXPECT_LOGGED(&n->a, &n->c);
  }
}

OPAQUE static void fill(ref *to, ref v, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = v; // wb: loop-range
}

TEST(a_loop_logs_each_card_that_it_writes) {
  for (size_t count = 1; count < 2000; count *= 3) {
    fill(at(1, 504), at(1, 0), count);
    EXPECT_RANGE_LOGGED(at(1, 504), count * sizeof(ref));
  }
}

/* It may take a tag off, or step to another object. */
OPAQUE static void advance(int number, struct node *n, long step) {
  if (number == 0)
    n->a++; // wb: slot
  if (number == 1)
    n->a -= step; // wb: slot
  if (number == 2)
    n->tagged += 8; // wb: slot
}

TEST(arithmetic_on_a_slot_keeps_its_barrier) {
  struct node *n = at(1, 0);
  G1WB_RAW_STORE(n->a, far_value()); // wb: raw-store
  for (int number = 0; number < 3; number++) {
    advance(number, n, 1);
    EXPECT_LOGGED(n);
  }
}
