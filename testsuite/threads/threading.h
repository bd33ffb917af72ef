/* SPDX-License-Identifier: MIT */
/* What the tests of threads share. CUnit is not thread-safe, so only the main thread asserts. */
#ifndef THREADING_H
#define THREADING_H

#include "harness.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef void *G1WB_REF ref;

#define EXPECT_CARDS_LOGGED(first, count)                                                          \
  EXPECT_RANGE_LOGGED(slot_on(first), (count)*g1wb_card_size())
#define EXPECT_COUNTER(counter, value) CU_ASSERT_EQUAL(g1wb_read_counter(counter), value)

static inline ref *slot_on(size_t card) {
  return at(0, card * g1wb_card_size());
}

static inline size_t card_of(const void *slot) {
  return (size_t)((const char *)slot - (char *)at(0, 0)) / g1wb_card_size();
}

static inline void store_cards(size_t first, size_t count) {
  for (size_t card = first; card < first + count; card++)
    *slot_on(card) = far_value();
}

static inline void hand_over_cards(size_t first, size_t count) {
  store_cards(first, count);
  g1wb_flush();
}

/* The number of cards visited, or minus the error. */
static inline long refine(g1wb_card_visitor *visit, void *data) {
  size_t visited;
  int error = g1wb_refine(visit, data, &visited);
  return error ? -error : (long)visited;
}

/* Threads take a number and give one. The stacks are small enough for 32-bit targets. */
static inline pthread_t start(void *(*body)(void *), size_t number) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 1 << 20) ||
      pthread_create(&thread, &attributes, body, (void *)number))
    abort();
  pthread_attr_destroy(&attributes);
  return thread;
}

static inline intptr_t join(pthread_t thread) {
  void *result;
  if (pthread_join(thread, &result))
    abort();
  return (intptr_t)result;
}

/* Another thread parks, and the main thread acts at that exact point of its work. */
static sem_t parked, released;

__attribute__((constructor)) static void prepare_parking(void) {
  sem_init(&parked, 0, 0);
  sem_init(&released, 0, 0);
}

static inline void park(void) {
  sem_post(&parked);
  sem_wait(&released);
}

static inline void await_parked(void) {
  sem_wait(&parked);
}

static inline void release(void) {
  sem_post(&released);
}

static inline void park_once(void *begin, void *end, void *has_parked) {
  (void)begin, (void)end;
  if (!*(bool *)has_parked) {
    *(bool *)has_parked = true;
    park();
  }
}

/* A refiner that parks with its batch cleaned and not yet visited. It always parks once. */
static inline void *refine_and_park(void *unused) {
  (void)unused;
  bool has_parked = false;
  long visited = refine(park_once, &has_parked);
  if (!has_parked)
    park();
  return (void *)visited;
}

#endif
