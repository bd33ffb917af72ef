/* SPDX-License-Identifier: MIT */
/* threads-cards drain|refine MIB CARDS: logs that many cards, scattered over a heap of that size,
   and prints the microseconds that it takes to visit them, on a line for each repetition. */
#include "threads.h"

#include <stdbool.h>
#include <string.h>

enum { REPETITIONS = 101 };

static atomic_bool finished;

/* membarrier interrupts only the processors that are running a thread of this process. */
static void *keep_running(void *unused) {
  keep_to_processor(1);
  while (!finished)
    continue;
  return unused;
}

static void count_card(void *begin, void *end, void *count) {
  (void)begin, (void)end;
  ++*(size_t *)count;
}

static void log_cards(char *heap, size_t heap_size, size_t cards) {
  static uint64_t random;
  size_t card_size = g1wb_card_size();
  while (g1wb_read_counter(G1WB_BACKLOG) < cards) {
    for (size_t missing = cards - g1wb_read_counter(G1WB_BACKLOG); missing; missing--)
      g1wb_post_range(heap + (next_random(&random) >> 32) * card_size % heap_size, 1);
    g1wb_flush();
  }
}

int main(int argc, char **argv) {
  require(argc == 4 ? 0 : EINVAL, "usage: threads-cards drain|refine MIB CARDS");
  bool refining = strcmp(argv[1], "refine") == 0;
  size_t heap_size = strtoul(argv[2], NULL, 10) << 20, cards = strtoul(argv[3], NULL, 10);
  char *heap = create_heap(heap_size);
  pthread_t other;
  finished = !refining;
  require(pthread_create(&other, NULL, keep_running, NULL), "pthread_create");
  keep_to_processor(0);

  for (int i = 0; i < REPETITIONS; i++) {
    log_cards(heap, heap_size, cards);
    size_t visited = 0;
    double start = seconds_now();
    if (refining)
      require(g1wb_refine(count_card, &visited, NULL), "g1wb_refine");
    else
      g1wb_drain(count_card, &visited);
    printf("%f\n", (seconds_now() - start) * 1e6);
    require(visited == cards ? 0 : EDOM, "cards visited");
  }
  finished = true;
  pthread_join(other, NULL);
}
