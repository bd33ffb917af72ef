/* SPDX-License-Identifier: MIT */
/* Stores to one object share work, and must log what separate barriers would, wherever it lies. */
// REQUIRES: cunit
// RUN: %each(-O2 -O3) export EXACT=1 && %reported $flag %arg-region-size=4K %arg-card-size=128
// RUN: %each(-O2 -Os) %execute $flag
// RUN: %control
#include "harness.h"

typedef struct node *G1WB_REF ref;
struct node {
  ref a, b;
  long gap;
  ref c;
  char far_away[1024];
  ref distant;
};

OPAQUE static void set_three(struct node *n, ref a, ref b, ref c) {
  n->b = b; // wb: shared
  n->c = c; // wb: shared
  n->a = a; // wb: shared
}

static bool crosses(const ref *slot) {
  return *slot && ((uintptr_t)slot ^ (uintptr_t)*slot) >= g1wb_region_size();
}

/* Slides the object over a boundary, with every mix of values and of cards that are dirty already.
 */
static void slide_over(char *boundary) {
  ref values[] = {NULL, at(0, 8), at(1, 8), far_value()};
  for (int words = -6; words <= 2; words++)
    for (int mix = 0; mix < 2 * 64; mix++) {
      struct node *n = (struct node *)((ref *)boundary + words);
      const volatile void *expected[4];
      size_t count = 0;
      if (mix >= 64 && boundary != at(0, 0))
        g1wb_post_range((void *)(expected[count++] = boundary - 1), 1);
      set_three(n, values[mix % 4], values[mix / 4 % 4], values[mix / 16 % 4]);
      const ref *slots[] = {&n->a, &n->b, &n->c};
      for (size_t i = 0; i < 3; i++)
        if (crosses(slots[i]) && (const void *)slots[i] >= at(0, 0))
          expected[count++] = slots[i];
      CU_ASSERT_FATAL(logged_exactly(expected, count));
    }
}

TEST(across_a_card) {
  slide_over(at(1, 1024));
}

TEST(across_a_region) {
  slide_over(at(1, 0));
}

TEST(across_the_start_of_the_heap) {
  slide_over(at(0, 0));
}

OPAQUE static void collect(void) {
  EXPECT_LOGGED(at(1, 0));
}

OPAQUE static void set_with_collection_between(struct node *n, ref v) {
  n->a = v; // wb: inline
  collect();
  n->b = v; // wb: inline
}

OPAQUE static void set_distant(struct node *n, ref v) {
  n->a = v;       // wb: inline
  n->distant = v; // wb: inline
}

TEST(near_misses) {
  struct node *n = at(1, 0);
  set_with_collection_between(n, far_value());
  EXPECT_LOGGED(&n->b);
  set_distant(n, far_value());
  EXPECT_LOGGED(&n->a, &n->distant);
}

OPAQUE static void link_both(struct node *one, struct node *other) {
  one->b = other; // wb: mutual
  other->a = one; // wb: mutual
}

OPAQUE static void link_with_collection_between(struct node *one, struct node *other) {
  one->a = other; // wb: inline
  collect();
  other->b = one; // wb: non-null
}

TEST(mutual_stores_share_a_filter) {
  struct node *one = at(1, 0), *near = at(1, 2048), *far = at(2, 0);
  link_both(one, near);
  EXPECT_NOTHING_LOGGED();
  link_both(one, far);
  EXPECT_LOGGED(&one->b, &far->a);
  link_with_collection_between(one, far);
  EXPECT_LOGGED(&far->b);
}

/* The first is in the region before its slot. So the store into it is within one region, and the
   store of it is not. */
TEST(mutual_stores_across_the_end_of_a_region) {
  struct node *straddler = (struct node *)((ref *)at(2, 0) - 1), *other = at(2, 2048);
  g1wb_post_range(&straddler->b, 1); /* this card may be logged, and need not be */
  link_both(straddler, other);
  EXPECT_LOGGED(&straddler->b, &other->a);
}
