/* SPDX-License-Identifier: MIT */
/* Where the refiner calls membarrier, and what happens when the kernel refuses. */
// REQUIRES: cunit
// RUN: %execute -O2 -static -Wl,--wrap=syscall
// RUN: %execute -O2 -static -Wl,--wrap=syscall %arg-barrier=card
// RUN: %control -static -Wl,--wrap=syscall
#include "threading.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>

/* What the next calls do: each returns 0 to let the call through, or the error to give. */
static int (*at_registration)(void), (*at_fence)(void);

long __real_syscall(long number, int command, int flags, int cpu);

long __wrap_syscall(long number, int command, int flags, int cpu) {
  if (number != SYS_membarrier)
    abort();
  int (*hook)(void) = command == MEMBARRIER_CMD_PRIVATE_EXPEDITED ? at_fence : at_registration;
  errno = hook ? hook() : 0;
  return errno ? -1 : __real_syscall(number, command, flags, cpu);
}

static int refuse(void) {
  return EPERM;
}

static int refuse_from_the_second(void) {
  at_fence = refuse;
  return 0;
}

static void expect_refusal_with_no_visit(int (**call)(void)) {
  size_t visited = 1;
  *call = refuse;
  CU_ASSERT_EQUAL(g1wb_refine(NULL, NULL, &visited), EPERM);
  CU_ASSERT_EQUAL(visited, 0);
  *call = NULL;
}

TEST(refused_registration_consumes_nothing) {
  hand_over_cards(0, 300);
  uint64_t backlog = g1wb_read_counter(G1WB_BACKLOG);
  expect_refusal_with_no_visit(&at_registration);
  EXPECT_COUNTER(G1WB_BACKLOG, backlog);
  EXPECT_CARDS_LOGGED(0, 300);
}

TEST(a_refused_fence_consumes_nothing) {
  hand_over_cards(0, 300);
  expect_refusal_with_no_visit(&at_fence);
  expect_refusal_with_no_visit(&at_fence);
  EXPECT_CARDS_LOGGED(0, 300);
}

TEST(refinement_works_again_after_a_refusal) {
  hand_over_cards(0, 300);
  expect_refusal_with_no_visit(&at_fence);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 300);
  EXPECT_NOTHING_LOGGED();
}

TEST(a_drain_needs_no_membarrier) {
  at_registration = at_fence = refuse;
  store_cards(0, 300);
  EXPECT_CARDS_LOGGED(0, 300);
  at_registration = at_fence = NULL;
}

static void count_visit(void *begin, void *end, void *visits) {
  (void)end;
  ((char *)visits)[card_of(begin)]++;
}

TEST(a_refusal_midway_leaves_exactly_the_unvisited_cards) {
  enum { CARDS = 12000 };
  static char visits[CARDS];
  hand_over_cards(0, CARDS);
  size_t visited;
  at_fence = refuse_from_the_second;
  CU_ASSERT_EQUAL(g1wb_refine(count_visit, visits, &visited), EPERM);
  at_fence = NULL;
  CU_ASSERT(visited > 0 && visited < CARDS);
  CU_ASSERT_EQUAL(g1wb_drain(count_visit, visits), CARDS - visited);
  size_t visited_once = 0;
  for (size_t card = 0; card < CARDS; card++)
    visited_once += visits[card] == 1;
  CU_ASSERT_EQUAL(visited_once, CARDS);
}

static int store_beside_the_first_slot(void) {
  slot_on(0)[1] = far_value();
  return 0;
}

static void read_second_slot(void *begin, void *end, void *value) {
  (void)end;
  *(void **)value = ((ref *)begin)[1];
}

TEST(the_fence_comes_after_the_cleaning_and_before_the_visit) {
  hand_over_cards(0, 1);
  void *value = NULL;
  at_fence = store_beside_the_first_slot;
  CU_ASSERT_EQUAL(refine(read_second_slot, &value), 1);
  at_fence = NULL;
  CU_ASSERT_PTR_EQUAL(value, far_value());
  EXPECT_CARDS_LOGGED(0, 1);
}
