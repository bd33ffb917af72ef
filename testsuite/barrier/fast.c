/* SPDX-License-Identifier: MIT */
/* tune=fast has no filters, enqueues in a stub, and lets a pointer move within its referent. */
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
  volatile ref shared;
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

OPAQUE static void advance(struct node *n, long step) {
  n->a++;             // wb: same-object
  n->b -= step;       // wb: same-object
  n->c = n->c + step; // wb: same-object
}

OPAQUE static void set_and_advance(struct node *n, ref v) {
  n->a = v; // wb: slot
  n->a++;   // wb: same-object
}

TEST(a_pointer_that_moves_within_its_referent) {
  struct node *n = at(1, 0);
  set_three(n, far_value());
  EXPECT_LOGGED(n);
  advance(n, 0);
  EXPECT_NOTHING_LOGGED();
  set_and_advance(n, far_value());
  EXPECT_LOGGED(n);
}

OPAQUE static long replace_and_collect(struct node *n) {
  n->a = at(2, 0); // wb: slot
  EXPECT_LOGGED(n);
  return 1;
}

static ptrdiff_t distance(const char *to, const char *from) {
  return to - from;
}

OPAQUE static void near_miss(int number, struct node *n, struct node *other) {
  ptrdiff_t delta = 0;
  if (number == 9)
    delta = other->a - n->a;
  if (number == 0)
    n->a = other->a + 1; // wb: slot
  if (number == 1)
    n->tagged += (word)other; // wb: slot
  if (number == 2)
    n->shared++; // wb: slot
  if (number == 3)
    n->a = n->a + replace_and_collect(n); // wb: slot
  if (number == 4)
    n->a += other->a - n->a; // wb: slot
  if (number == 5)
    n->a += (uintptr_t)other->a - (uintptr_t)n->b; // wb: slot
  if (number == 6)
    n->a += n->tagged - other->tagged; // wb: slot
  if (number == 7)
    n->a += distance(other->a, n->a); // wb: slot
  if (number == 8)
    n->a += n->a ? other->a - n->a : 0; // wb: slot
  if (number == 9)
    n->a += delta; // wb: slot
}

TEST(other_sums_keep_their_barrier) {
  struct node *n = at(1, 0), other = {.a = far_value()};
  G1WB_RAW_STORE(n->shared, other.a); // wb: raw-store
  for (int number = 0; number < 10; number++) {
    near_miss(number, n, &other);
    EXPECT_LOGGED(n);
  }
}
