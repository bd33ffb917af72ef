/* SPDX-License-Identifier: MIT */
/* Linked into a program that has no g1wb heap, this makes malloc's memory one, so that barriers run
   to the end. Cards are refined as they come. Their number is added to the file $CARD_LOG. */
#include <g1wb.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef MOST_WAITING_CARDS
#define MOST_WAITING_CARDS 2048
#endif
enum { HEAP_SIZE = 1 << 30, FIRST_CARDS = 2 * MOST_WAITING_CARDS };

static void refine(void *unused) {
  (void)unused;
  g1wb_refine(NULL, NULL, NULL);
}

__attribute__((constructor)) static void register_heap(void) {
  mallopt(M_MMAP_MAX, 0); /* or large blocks would lie far from the rest */
  void *first = malloc(1);
  uintptr_t begin = (uintptr_t)first & -g1wb_region_size();
  free(first);
  if (g1wb_init(&(struct g1wb_config){.heap = (void *)begin, .heap_size = HEAP_SIZE}))
    abort();
  /* The queue gets its buffers now, so the program's addresses do not depend on what it logs. */
  g1wb_post_range((void *)begin, FIRST_CARDS * g1wb_card_size());
  g1wb_drain(NULL, NULL);
  g1wb_set_backlog_limit(MOST_WAITING_CARDS, refine, NULL);
}

__attribute__((destructor)) static void count_cards(void) {
  const char *path = getenv("CARD_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (log) {
    fprintf(log, "%llu\n", (unsigned long long)g1wb_read_counter(G1WB_CARDS_LOGGED) - FIRST_CARDS);
    fclose(log);
  }
}
