/* SPDX-License-Identifier: MIT */
/* With barrier=card nothing is handed over, and a refiner sweeps the table. */
// REQUIRES: cunit
// RUN: %execute -O2 %arg-barrier=card
// RUN: %control
#include "threading.h"

TEST(refine_needs_no_flush_and_no_queue) {
  store_cards(5, 3000);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 3000);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 0);
  EXPECT_COUNTER(G1WB_BUFFER_BYTES, 0);
}

TEST(refine_leaves_young_regions_alone) {
  g1wb_set_young(at(1, 0), g1wb_region_size());
  store_cards(card_of(at(1, 0)) - 2, 4);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 2);
}

TEST(a_store_behind_the_sweep_stays_logged) {
  store_cards(0, 10);
  pthread_t refiner = start(refine_and_park, 0);
  await_parked();
  store_cards(3, 2);
  release();
  CU_ASSERT_EQUAL(join(refiner), 10);
  EXPECT_CARDS_LOGGED(3, 2);
}

TEST(waiting_is_refused) {
  store_cards(0, 1);
  CU_ASSERT_EQUAL_FATAL(refine(NULL, NULL), 1);
  CU_ASSERT_EQUAL(g1wb_refine_wait(), ENOTSUP);
  g1wb_refine_stop();
  CU_ASSERT_EQUAL(g1wb_refine_wait(), ECANCELED);
}
