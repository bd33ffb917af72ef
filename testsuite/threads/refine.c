/* SPDX-License-Identifier: MIT */
/* g1wb_refine beside another thread, with each interleaving forced. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %control
#include "threading.h"

#include <sched.h>

TEST(takes_what_was_handed_over_and_no_more) {
  restart_heap(4);
  store_cards(0, 10);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 8);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 0);
  EXPECT_CARDS_LOGGED(8, 2);
}

TEST(takes_a_backlog_of_several_batches) {
  hand_over_cards(0, 12000);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 12000);
  EXPECT_NOTHING_LOGGED();
}

static void store_again(void *begin, void *end, void *unused) {
  (void)end, (void)unused;
  hand_over_cards(card_of(begin), 1);
}

TEST(returns_although_its_visitor_logs_each_card_again) {
  hand_over_cards(0, 300);
  CU_ASSERT_EQUAL(refine(store_again, NULL), 300);
  EXPECT_CARDS_LOGGED(0, 300);
}

TEST(a_store_after_the_cleaning_logs_the_card_again) {
  hand_over_cards(0, 10);
  pthread_t refiner = start(refine_and_park, 0);
  await_parked();
  store_cards(3, 2);
  release();
  CU_ASSERT_EQUAL(join(refiner), 10);
  EXPECT_CARDS_LOGGED(3, 2);
}

TEST(a_second_refiner_does_not_wait_for_the_first) {
  hand_over_cards(0, 10);
  pthread_t refiner = start(refine_and_park, 0);
  await_parked();
  hand_over_cards(8, 5);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 5);
  release();
  CU_ASSERT_EQUAL(join(refiner), 10);
  EXPECT_NOTHING_LOGGED();
}

static atomic_int slow_visits;

static void visit_slowly(void *begin, void *end, void *unused) {
  (void)begin, (void)end, (void)unused;
  if (slow_visits == 0)
    sem_post(&parked);
  sched_yield();
  slow_visits++;
}

static void *refine_slowly(void *unused) {
  slow_visits = 0;
  if (refine(visit_slowly, NULL) <= 0)
    sem_post(&parked);
  return unused;
}

TEST(a_drain_waits_for_the_batch_that_a_refiner_holds) {
  hand_over_cards(0, 50);
  pthread_t refiner = start(refine_slowly, 0);
  await_parked();
  EXPECT_NOTHING_LOGGED();
  CU_ASSERT_EQUAL(slow_visits, 50);
  join(refiner);
}

TEST(so_does_shutdown) {
  hand_over_cards(0, 50);
  pthread_t refiner = start(refine_slowly, 0);
  await_parked();
  g1wb_shutdown();
  CU_ASSERT_EQUAL(slow_visits, 50);
  join(refiner);
  CU_ASSERT_EQUAL(refine(NULL, NULL), -EINVAL);
}

static void end_thread(void *begin, void *end, void *unused) {
  (void)begin, (void)end;
  pthread_exit(unused);
}

static void *refine_and_exit(void *unused) {
  refine(end_thread, NULL);
  return unused;
}

TEST(a_refiner_that_exits_in_its_visitor_leaves_the_cards_logged) {
  hand_over_cards(0, 10);
  join(start(refine_and_exit, 0));
  EXPECT_CARDS_LOGGED(0, 10);
}

TEST(so_does_one_that_is_cancelled) {
  hand_over_cards(0, 10);
  pthread_t refiner = start(refine_and_park, 0);
  await_parked();
  pthread_cancel(refiner);
  CU_ASSERT_EQUAL(join(refiner), (intptr_t)PTHREAD_CANCELED);
  EXPECT_CARDS_LOGGED(0, 10);
}
