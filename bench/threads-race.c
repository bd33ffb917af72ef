/* SPDX-License-Identifier: MIT */
/* threads-race ROUNDS [CARDS]: in each round one store to each card races with the cleaning of that
   card. A store is lost if neither that refinement nor the following drain sees it. */
#include "threads.h"

enum { MOST_CARDS = 64 };
enum { CACHE_LINE = 128, COLD_LINES = 8, SPINS_BEFORE_YIELD = 20000, LONGEST_DELAY = 4000 };

static struct {
  _Alignas(CACHE_LINE) atomic_long started;
  long delay; /* of the mutator, or of the refiner if negative */
  _Alignas(CACHE_LINE) atomic_long stored;
  _Alignas(CACHE_LINE) volatile char cold[COLD_LINES][CACHE_LINE];
} shared;

static long rounds, cards;
static char *heap, *values;
static size_t card_size;

static void await(atomic_long *progress, long round) {
  for (long spins = 0; atomic_load_explicit(progress, memory_order_acquire) != round; spins++)
    if (spins > SPINS_BEFORE_YIELD)
      sched_yield();
}

static void delay(long steps) {
  for (volatile long i = 0; i < steps; i++)
    continue;
}

/* Both threads write these lines. The misses keep the mutator's next store in its store buffer. */
static void write_cold_lines(void) {
  for (int line = 0; line < COLD_LINES; line++)
    shared.cold[line][0] = 1;
}

static char *value_in(long round) {
  return values + round % 1024;
}

static void *mutate(void *unused) {
  keep_to_processor(1);
  for (long round = 1; round <= rounds; round++) {
    await(&shared.started, round);
    delay(shared.delay);
    write_cold_lines();
    for (long card = 0; card < cards; card++)
      *(ref *)(heap + card * card_size) = value_in(round);
    atomic_store_explicit(&shared.stored, round, memory_order_release);
  }
  return unused;
}

static void read_slot(void *begin, void *end, void *seen) {
  (void)end;
  ((char **)seen)[((char *)begin - heap) / card_size] = *(char *volatile *)begin;
}

int main(int argc, char **argv) {
  rounds = argc > 1 ? atol(argv[1]) : 1000000;
  cards = argc > 2 ? atol(argv[2]) : 1;
  require(cards < 1 || cards > MOST_CARDS ? EINVAL : 0, "CARDS");
  card_size = g1wb_card_size();
  heap = create_heap(2 * g1wb_region_size());
  values = heap + g1wb_region_size();
  pthread_t mutator;
  require(pthread_create(&mutator, NULL, mutate, NULL), "pthread_create");
  keep_to_processor(0);

  long lost = 0, logged_again = 0;
  for (long round = 1; round <= rounds; round++) {
    char *seen[MOST_CARDS] = {0};
    g1wb_post_range(heap, cards * card_size);
    g1wb_flush();
    write_cold_lines();
    atomic_store_explicit(&shared.started, round, memory_order_release);
    delay(-shared.delay);
    require(g1wb_refine(read_slot, seen, NULL), "g1wb_refine");
    await(&shared.stored, round);
    size_t found_card_clean = g1wb_drain(read_slot, seen);
    for (long card = 0; card < cards; card++)
      lost += seen[card] != value_in(round);
    logged_again += (long)found_card_clean;
    /* Steer the stores to the moment at which the cards turn clean. */
    if (found_card_clean ? shared.delay > -LONGEST_DELAY : shared.delay < LONGEST_DELAY)
      shared.delay += found_card_clean ? -1 : 1;
  }
  pthread_join(mutator, NULL);
  printf("%ld lost of %ld stores; %ld found the card clean\n", lost, rounds * cards, logged_again);
  return lost != 0;
}
