/* SPDX-License-Identifier: MIT */
/* threads-stores MUTATORS MIB REFINE: prints millions of random old-to-old stores a second.
   With -DFENCED the barrier is written by hand, on the same table and queues. */
#include "threads.h"

#include <string.h>

enum { MOST_MUTATORS = 2, STORES_A_LAP = 1 << 15, BACKLOG_LIMIT = 4096 };
static const double SECONDS = 0.25;

#ifdef FENCED
#include "queues/thread.h"

/* Here the table tells young cards from dirty ones, so that only old ones pay for the fence. */
enum { CARD_YOUNG = 2 };

G1WB_NO_BARRIER static inline void store(ref *slot, char *value) {
  *slot = value;
  if (((uintptr_t)slot ^ (uintptr_t)value) / G1WB_DEFAULT_REGION_SIZE == 0 || !value)
    return;
  volatile uint8_t *card =
      (uint8_t *)(g1wb_card_table.biased_cards + (uintptr_t)slot / G1WB_DEFAULT_CARD_SIZE);
  if (*card == CARD_YOUNG)
    return;
  atomic_thread_fence(memory_order_seq_cst);
  if (__builtin_expect(*card == G1WB_CARD_DIRTY, 1))
    return;
  *card = G1WB_CARD_DIRTY;
  struct g1wb_thread *thread = g1wb_current_thread;
  if (__builtin_expect(!g1wb_queue_try_push(&thread->cards, (void *)card), 0))
    g1_wb_post((uint8_t *)card, thread);
}
#else
static inline void store(ref *slot, char *value) {
  *slot = value;
}
#endif

static char *heap;
static size_t heap_size;
static double rates[MOST_MUTATORS];
static pthread_barrier_t ready;

__attribute__((noipa)) static uint64_t run_lap(char *begin, size_t size, uint64_t random) {
  size_t mask = size - sizeof(ref);
  for (int i = 0; i < STORES_A_LAP; i++) {
    uint64_t bits = next_random(&random);
    store((ref *)(begin + (bits >> 36 & mask)), begin + (bits >> 12 & mask));
  }
  return random;
}

static void *mutate(void *rank) {
  keep_to_processor((int)(uintptr_t)rank);
  uint64_t random = (uintptr_t)rank;
  pthread_barrier_wait(&ready);
  double start = seconds_now(), elapsed, stores = 0;
  do {
    random = run_lap(heap, heap_size, random);
    stores += STORES_A_LAP;
  } while ((elapsed = seconds_now() - start) < SECONDS);
  rates[(uintptr_t)rank] = stores / elapsed;
  return NULL;
}

static void refine(void *unused) {
  require(g1wb_refine(NULL, unused, NULL), "g1wb_refine");
}

int main(int argc, char **argv) {
  require(argc == 4 ? 0 : EINVAL, "usage: threads-stores MUTATORS MIB REFINE");
  uintptr_t mutators = strtoul(argv[1], NULL, 10);
  require(mutators <= MOST_MUTATORS ? 0 : EINVAL, "MUTATORS");
  heap_size = strtoul(argv[2], NULL, 10) << 20;
  heap = memset(create_heap(heap_size), 0, heap_size);
  refine(NULL); /* the first registration for membarrier is slow */
  if (strcmp(argv[3], "yes") == 0)
    g1wb_set_backlog_limit(BACKLOG_LIMIT, refine, NULL);

  pthread_t threads[MOST_MUTATORS];
  pthread_barrier_init(&ready, NULL, mutators);
  for (uintptr_t i = 0; i < mutators; i++)
    require(pthread_create(&threads[i], NULL, mutate, (void *)i), "pthread_create");
  for (uintptr_t i = 0; i < mutators; i++)
    pthread_join(threads[i], NULL);
  printf("%f\n", (rates[0] + rates[1]) / 1e6);
}
