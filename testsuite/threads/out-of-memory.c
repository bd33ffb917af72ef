/* SPDX-License-Identifier: MIT */
/* A barrier cannot fail, so with no memory it must still lose neither a card nor a value. */
// REQUIRES: cunit
// RUN: %execute -O2 %arg-satb=on -static -Wl,--wrap=malloc,--wrap=calloc
// RUN: %control %arg-satb=on -static -Wl,--wrap=malloc,--wrap=calloc
#include "threading.h"

#include <string.h>

enum { CARDS = 1000, NEVER = 0, ALWAYS = 1 };

/* Every this many of the thread's allocations fails. */
static _Thread_local size_t failure_period, allocations;
static atomic_int failures;

static bool should_fail(void) {
  if (failure_period == NEVER || ++allocations % failure_period)
    return false;
  failures++;
  errno = ENOMEM;
  return true;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size) {
  return should_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  return should_fail() ? NULL : __real_calloc(count, size);
}

static void *store_with_failures(void *period) {
  failure_period = (size_t)period;
  errno = 0;
  store_cards(0, CARDS);
  failure_period = NEVER;
  return (void *)(intptr_t) * (volatile int *)&errno;
}

/* In a new thread, so that making its record can fail too. */
static void store_in_new_thread(size_t period) {
  failures = 0;
  CU_ASSERT_EQUAL(join(start(store_with_failures, period)), 0);
  CU_ASSERT(failures > 0);
}

TEST(a_drain_finds_the_cards) {
  for (size_t period = ALWAYS; period <= 4; period++) {
    restart_heap(4);
    store_in_new_thread(period);
    EXPECT_CARDS_LOGGED(0, CARDS);
    EXPECT_NOTHING_LOGGED();
  }
}

TEST(a_refiner_wakes_and_finds_them_with_no_memory_either) {
  store_in_new_thread(ALWAYS);
  CU_ASSERT_FATAL(failures > 0);
  CU_ASSERT_EQUAL(g1wb_refine_wait(), 0);
  failure_period = ALWAYS;
  long visited = refine(NULL, NULL);
  failure_period = NEVER;
  CU_ASSERT_EQUAL(visited, CARDS);
  EXPECT_NOTHING_LOGGED();
}

TEST(a_thread_gets_its_queue_when_memory_returns) {
  store_with_failures((void *)ALWAYS);
  store_cards(CARDS, 10);
  EXPECT_COUNTER(G1WB_CARDS_LOGGED, 10);
  EXPECT_CARDS_LOGGED(0, CARDS + 10);
}

/* Neighbouring bytes, as tagged references may be. */
static char *old_value(size_t card) {
  return at(5, card * 3);
}

static void start_marking_old_values(void) {
  restart_heap(4);
  for (size_t card = 0; card < CARDS; card++)
    G1WB_RAW_STORE(*slot_on(card), old_value(card));
  CU_ASSERT_EQUAL(g1wb_marking_start(), 0);
}

static void count_value(void *value, void *visits) {
  size_t offset = (size_t)((char *)value - old_value(0));
  ((char *)visits)[offset / 3] += offset % 3 ? 2 : 1;
}

TEST(marking_finds_each_overwritten_value) {
  for (size_t period = ALWAYS; period <= 4; period++) {
    char visits[CARDS] = {0}, once[CARDS];
    memset(once, 1, CARDS);
    start_marking_old_values();
    store_in_new_thread(period);
    size_t polled = period % 2 ? g1wb_marking_poll(count_value, visits) : 0;
    CU_ASSERT_EQUAL(polled + g1wb_marking_drain(count_value, visits), CARDS);
    CU_ASSERT(memcmp(visits, once, CARDS) == 0);
    CU_ASSERT_EQUAL(g1wb_marking_drain(NULL, NULL), 0);
  }
}

TEST(stopping_discards_values_that_had_no_buffer) {
  start_marking_old_values();
  store_in_new_thread(ALWAYS);
  CU_ASSERT_EQUAL(g1wb_marking_stop(), 0);
  CU_ASSERT_EQUAL(g1wb_marking_start(), 0);
  CU_ASSERT_EQUAL(g1wb_marking_drain(NULL, NULL), 0);
}

static void log_again(void *value, void *unused) {
  (void)unused;
  g1wb_keep_alive(value);
}

TEST(a_poll_returns_although_values_keep_coming) {
  start_marking_old_values();
  store_in_new_thread(ALWAYS);
  failure_period = ALWAYS;
  size_t polled = g1wb_marking_poll(log_again, NULL);
  failure_period = NEVER;
  CU_ASSERT_EQUAL(polled, CARDS);
  CU_ASSERT_EQUAL(g1wb_marking_drain(NULL, NULL), CARDS);
}
