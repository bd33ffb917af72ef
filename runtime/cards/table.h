/* SPDX-License-Identifier: MIT */
/* The card table, and which regions are young. docs/internals/soundness.md has the invariants. */
#ifndef G1WB_CARDS_TABLE_H
#define G1WB_CARDS_TABLE_H

#include "abi/entry-points.h"

#include <stdbool.h>

struct g1wb_layout {
  unsigned region_shift;
  unsigned card_shift;
  size_t heap_size; /* that of g1wb_card_table is 0 while libg1wb-gc needs no barriers */
  size_t table_bytes;
  _Atomic uint8_t *young;           /* a bit for each region */
  _Atomic uint8_t *_Atomic exposed; /* a bit for each card; null until one is needed */
};
extern struct g1wb_layout g1wb_layout;

int g1wb_table_create(const struct g1wb_config *config, size_t region_size, size_t card_size);
void g1wb_table_destroy(void);

/* Makes g1wb_layout.exposed if need be. Null if there is no memory for it. */
_Atomic uint8_t *g1wb_exposed_cards(void);

/* The first dirty card of an old region at or after `card`, or null. */
uint8_t *g1wb_next_dirty_card(uint8_t *card);

/* Narrows the bytes to those in the heap, and says whether any are left. */
static inline bool g1wb_clip_to_heap(uintptr_t *begin, size_t *size) {
  uintptr_t offset = *begin - g1wb_card_table.heap_begin;
  if (offset >= g1wb_card_table.heap_size) {
    if (*begin > g1wb_card_table.heap_begin || -offset >= *size)
      return false;
    *size += offset;
    *begin = g1wb_card_table.heap_begin;
    offset = 0;
  }
  if (*size > g1wb_card_table.heap_size - offset)
    *size = g1wb_card_table.heap_size - offset;
  return *size != 0;
}

static inline bool g1wb_has_heap(void) {
  return g1wb_layout.heap_size != 0;
}

static inline bool g1wb_in_heap(uintptr_t address) {
  return address - g1wb_card_table.heap_begin < g1wb_card_table.heap_size;
}

/* The same, also while barriers are off. */
static inline bool g1wb_lies_in_heap(const void *address) {
  return (uintptr_t)address - g1wb_card_table.heap_begin < g1wb_layout.heap_size;
}

static inline bool g1wb_range_in_heap(const void *begin, size_t size) {
  uintptr_t offset = (uintptr_t)begin - g1wb_card_table.heap_begin;
  return g1wb_has_heap() && offset <= g1wb_card_table.heap_size &&
         size <= g1wb_card_table.heap_size - offset;
}

static inline size_t g1wb_card_count(void) {
  return g1wb_layout.heap_size >> g1wb_layout.card_shift;
}

static inline uint8_t *g1wb_card_of(uintptr_t address) {
  return (uint8_t *)(g1wb_card_table.biased_cards + (address >> g1wb_layout.card_shift));
}

static inline uintptr_t g1wb_card_begin(const uint8_t *card) {
  return ((uintptr_t)card - g1wb_card_table.biased_cards) << g1wb_layout.card_shift;
}

static inline bool g1wb_card_is_young(const uint8_t *card) {
  size_t region =
      (size_t)(card - g1wb_card_table.cards) >> (g1wb_layout.region_shift - g1wb_layout.card_shift);
  return atomic_load_explicit(&g1wb_layout.young[region / 8], memory_order_relaxed) >> region % 8 &
         1;
}

static inline bool g1wb_card_is_dirty(const uint8_t *card) {
  return __atomic_load_n(card, __ATOMIC_RELAXED) == G1WB_CARD_DIRTY;
}

static inline void g1wb_set_card(uint8_t *card, uint8_t state) {
  __atomic_store_n(card, state, __ATOMIC_RELAXED);
}

/* Step 5. */
static inline void g1wb_dirty_card(uint8_t *card) {
  g1wb_set_card(card, G1WB_CARD_DIRTY);
  atomic_signal_fence(memory_order_seq_cst);
  uintptr_t sheet = (uintptr_t)card >> (G1WB_SHEET_SHIFT - g1wb_layout.card_shift);
  if (g1wb_card_table.watched)
    __atomic_store_n((uint8_t *)(g1wb_card_table.biased_sheets + sheet), 1, __ATOMIC_RELAXED);
}

#endif
