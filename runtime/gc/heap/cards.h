/* SPDX-License-Identifier: MIT */
/* The barrier's card table, which the collector reads and cleans by itself. A barrier makes a card
   DIRTY at any time, and only a pause changes one that is. */
#ifndef G1WB_GC_CARDS_H
#define G1WB_GC_CARDS_H

#include "regions.h"

#include <string.h>

enum card_state {
  DIRTY = G1WB_CARD_DIRTY,
  PENDING,    /* it was written during this marking, which has to look at it again */
  REMEMBERED, /* it refers to a candidate */
  CLEAN = G1WB_CARD_CLEAN
};

extern INTERNAL unsigned card_shift;

/* Fetching and scanning a card takes about as long as scanning this many bytes of objects. */
static inline size_t card_cost(void) {
  return ((size_t)1 << card_shift) + 128;
}

static inline uint8_t *card_at(const void *address) {
  return g1wb_card_table.cards + ((size_t)((const char *)address - heap.begin) >> card_shift);
}

static inline char *begin_of_card(const uint8_t *card) {
  return heap.begin + ((size_t)(card - g1wb_card_table.cards) << card_shift);
}

/* The end of the cards of a region, or of its large object. */
static inline uint8_t *end_of_cards(const struct region *region) {
  return card_at(begin_of(region + length_of(region)));
}

static inline void set_cards(const struct region *region, enum card_state state) {
  uint8_t *first = card_at(begin_of(region));
  memset(first, state, (size_t)(end_of_cards(region) - first));
}

/* The world is stopped. BEGIN is before END. */
static inline void dirty_cards(const char *begin, const char *end) {
  memset(card_at(begin), DIRTY, (size_t)(card_at(end - 1) - card_at(begin)) + 1);
}

/* Beside running threads: says whether the card was FROM, and is now TO. */
static inline bool change_card(uint8_t *card, uint8_t from, uint8_t to) {
  return __atomic_load_n(card, __ATOMIC_RELAXED) == from &&
         __atomic_compare_exchange_n(card, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

/* Whether some unit's barrier passes over a store within one of its regions. */
static inline bool has_filtered_barriers(void) {
  return g1wb_unit_traits & G1WB_TRAIT_FILTERS;
}

/* The world is stopped. Dirties the cards where such a store could refer to a young object. */
void make_up_for_filters(void);

/* For a new heap. */
void take_over_cards(void);

#endif
