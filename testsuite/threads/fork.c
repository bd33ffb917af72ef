/* SPDX-License-Identifier: MIT */
/* A forked child has the cards of all its parent's threads, and none of their locks. */
// REQUIRES: cunit
// qemu's own allocator is not safe across a fork without this.
// RUN: export G_SLICE=always-malloc
// RUN: %execute -O2 -static -Wl,--wrap=g1_wb_post
// RUN: %control -static -Wl,--wrap=g1_wb_post
#include "threading.h"

#include <sys/wait.h>
#include <unistd.h>

static bool holds_in_child(bool (*check)(size_t), size_t cards) {
  pid_t child = fork();
  if (child == 0)
    _exit(!check(cards));
  int status;
  return waitpid(child, &status, 0) == child && status == 0;
}

static bool drains(size_t cards) {
  return logged_range(slot_on(0), cards * g1wb_card_size());
}

static bool refines_and_goes_on(size_t cards) {
  g1wb_flush();
  bool refined = refine(NULL, NULL) == (long)cards;
  store_cards(0, 1000);
  return refined && drains(1000);
}

static bool forks_again(size_t cards) {
  return holds_in_child(drains, cards) && drains(cards);
}

static void expect_children_to_have(size_t cards) {
  CU_ASSERT(holds_in_child(drains, cards));
  CU_ASSERT(holds_in_child(refines_and_goes_on, cards));
  CU_ASSERT(holds_in_child(forks_again, cards));
}

TEST(with_one_thread) {
  store_cards(0, 300);
  expect_children_to_have(300);
  EXPECT_CARDS_LOGGED(0, 300);
}

static void *store_and_park(void *cards) {
  store_cards(0, (size_t)cards);
  park();
  return NULL;
}

TEST(while_another_thread_has_a_partly_filled_buffer) {
  pthread_t other = start(store_and_park, 300);
  await_parked();
  expect_children_to_have(300);
  release();
  join(other);
  EXPECT_CARDS_LOGGED(0, 300);
}

static _Thread_local bool park_in_slow_path;

void __real_g1_wb_post(uint8_t *card, struct g1wb_thread *thread);

void __wrap_g1_wb_post(uint8_t *card, struct g1wb_thread *thread) {
  if (park_in_slow_path)
    park();
  park_in_slow_path = false;
  __real_g1_wb_post(card, thread);
}

static void *park_before_enqueueing(void *unused) {
  park_in_slow_path = true;
  store_cards(0, 1);
  if (park_in_slow_path)
    park();
  return unused;
}

TEST(while_a_card_is_dirty_and_in_no_queue) {
  pthread_t other = start(park_before_enqueueing, 0);
  await_parked();
  expect_children_to_have(1);
  release();
  join(other);
  EXPECT_CARDS_LOGGED(0, 1);
}

TEST(while_a_refiner_holds_a_batch) {
  hand_over_cards(0, 300);
  pthread_t refiner = start(refine_and_park, 0);
  await_parked();
  expect_children_to_have(300);
  release();
  CU_ASSERT_EQUAL(join(refiner), 300);
  EXPECT_NOTHING_LOGGED();
}

static void *wait_for_work(void *unused) {
  g1wb_refine_wait();
  return unused;
}

TEST(while_a_refiner_sleeps) {
  pthread_t refiner = start(wait_for_work, 0);
  store_cards(0, 10);
  expect_children_to_have(10);
  g1wb_refine_stop();
  join(refiner);
}

static atomic_bool finished;

/* So at any moment each card is either logged or in a batch. */
static void store_again(void *begin, void *end, void *unused) {
  (void)end, (void)unused;
  store_cards(card_of(begin), 1);
}

static void *keep_handing_over(void *unused) {
  while (!finished) {
    refine(store_again, NULL);
    g1wb_flush();
  }
  return unused;
}

TEST(while_other_threads_hand_buffers_over) {
  restart_heap(1);
  hand_over_cards(0, 100);
  pthread_t first = start(keep_handing_over, 0), second = start(keep_handing_over, 0);
  for (int round = 0; round < 30; round++)
    CU_ASSERT(holds_in_child(drains, 100));
  finished = true;
  join(first);
  join(second);
  EXPECT_CARDS_LOGGED(0, 100);
}

static bool store_in_fork_handlers;

static void store_before_fork(void) {
  if (store_in_fork_handlers)
    hand_over_cards(0, 1);
}

static void store_in_child(void) {
  if (store_in_fork_handlers)
    hand_over_cards(1, 1);
}

TEST(with_fork_handlers_that_store) {
  pthread_atfork(store_before_fork, NULL, store_in_child);
  store_in_fork_handlers = true;
  CU_ASSERT(holds_in_child(drains, 2));
  store_in_fork_handlers = false;
}
