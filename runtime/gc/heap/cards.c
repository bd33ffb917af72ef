/* SPDX-License-Identifier: MIT */
/* Serves programs that were built with other barriers than gc=typed and gc=plain choose. */
#include "cards.h"

enum { MOST_QUEUED_CARDS = 4096 };

unsigned card_shift;

void make_up_for_filters(void) {
  size_t count = g1wb_region_size() >> heap.region_shift, done = SIZE_MAX;
  for (const struct region *young = heap.nursery; young; young = young->next)
    for (size_t i = index_of(young); i < index_of(young) + length_of(young); i++) {
      if (i / count != done)
        dirty_cards(begin_of(heap.regions + i / count * count),
                    begin_of(heap.regions + (i / count + 1) * count));
      done = i / count;
    }
}

/* barrier=g1 also queues each card, which the table has anyway. */
static void discard_queued_cards(void *unused) {
  g1wb_refine(NULL, unused, NULL);
}

void take_over_cards(void) {
  card_shift = (unsigned)__builtin_ctzl(g1wb_card_size());
  g1wb_set_backlog_limit(MOST_QUEUED_CARDS, discard_queued_cards, NULL);
}
