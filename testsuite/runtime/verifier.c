/* SPDX-License-Identifier: MIT */
/* The verifier finds the writes that got no barrier. */
// REQUIRES: cunit
// RUN: %execute -O2
// RUN: %control
#include "harness.h"

#include <errno.h>

typedef void *G1WB_REF ref;

OPAQUE static void store(ref *slot, void *value) {
  *slot = value;
}

OPAQUE static void store_unseen(void *slot, void *value) {
  *(void **)slot = value;
}

static void *first_missed(void) {
  void *slot = NULL;
  int error = g1wb_verify(at(0, 0), heap_size(), &slot);
  CU_ASSERT_EQUAL(error, slot ? EFAULT : 0);
  return slot;
}

TEST(only_a_cross_region_reference_on_a_clean_card_is_missed) {
  g1wb_set_young(at(0, 0), g1wb_region_size());
  store_unseen(at(0, 0), far_value());
  store_unseen(at(1, 0), at(1, 8));
  store_unseen(at(1, 8), &errno);
  store(at(2, 0), far_value());
  CU_ASSERT_PTR_NULL(first_missed());
  store_unseen(at(3, 24), far_value());
  CU_ASSERT_PTR_EQUAL(first_missed(), at(3, 24));
}

TEST(what_the_collector_has_seen_is_not_missed) {
  store_unseen(at(1, 0), far_value());
  CU_ASSERT_EQUAL(g1wb_verify_accept(at(0, 0), heap_size()), 0);
  store(at(2, 0), far_value());
  g1wb_drain(NULL, NULL);
  CU_ASSERT_PTR_NULL(first_missed());
  store_unseen(at(2, 0), at(4, 0));
  CU_ASSERT_PTR_EQUAL(first_missed(), at(2, 0));
}
