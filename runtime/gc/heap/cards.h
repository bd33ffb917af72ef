/* SPDX-License-Identifier: MIT */
/* The barrier's card table, which the collector reads and cleans by itself. A barrier makes a card
   DIRTY at any time, and only a pause changes one that is.

   For each state but CLEAN, a *sheet* has a byte that says whether some of its cards may be in that
   state. In a region with no old object all cards are dirty, and its sheets need not say so. */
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

_Static_assert(REMEMBERED + 1 == CARD_STATES, "each has its sheets");

enum { SHEET_SIZE = 1 << G1WB_SHEET_SHIFT };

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

static inline size_t sheet_at(const void *address) {
  return (size_t)((const char *)address - heap.begin) / SHEET_SIZE;
}

static inline char *begin_of_sheet(size_t sheet) {
  return heap.begin + sheet * SHEET_SIZE;
}

static inline size_t touched_sheet_count(void) {
  return (heap.touched_count << heap.region_shift) / SHEET_SIZE;
}

static inline void note_sheet(enum card_state state, size_t sheet) {
  __atomic_store_n(&heap.sheets[state][sheet], 1, __ATOMIC_RELAXED);
}

/* Finds the first sheet from FIRST on that is noted for STATE, and forgets that. Or it gives END.
 */
static inline size_t take_sheet(enum card_state state, size_t first, size_t end) {
  uint8_t *sheets = heap.sheets[state];
  uint8_t *found =
      first < end && sheets[first] ? sheets + first : memchr(sheets + first, 1, end - first);
  return found ? (*found = 0, (size_t)(found - sheets)) : end;
}

/* BEGIN is before END. */
void dirty_cards(const char *begin, const char *end);

/* The world is stopped. Gives every card that is in the state FROM the state TO. */
void change_all_cards(enum card_state from, enum card_state to);

/* Beside running threads: says whether the card was FROM, and is now TO. */
static inline bool change_card(uint8_t *card, uint8_t from, uint8_t to) {
  return __atomic_load_n(card, __ATOMIC_SEQ_CST) == from &&
         __atomic_compare_exchange_n(card, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Which values make a barrier dirty its card. */
enum watched { NO_VALUES, YOUNG_VALUES, ALL_VALUES };

/* At the end of a pause. */
void watch_values(enum watched which);

/* Switches barriers off for a while, whatever they watch. */
void hold_barriers(bool holds);

/* Adds the region to the nursery, if it is not there, and has barriers watch it. */
void note_young(struct region *region);

/* Whether some unit's barrier passes over a store within one of its regions. */
static inline bool has_filtered_barriers(void) {
  return g1wb_unit_traits & G1WB_TRAIT_FILTERS;
}

/* At the beginning of a pause. Makes up for what a barrier that is not gc='s has left out. */
void make_up_for_barriers(void);

/* For a new heap. */
void take_over_cards(void);

#endif
