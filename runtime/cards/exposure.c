/* SPDX-License-Identifier: MIT */
/* Passes exposed memory to the collector's handler, or else remembers its cards in a bitmap. */
#include "cards/exposure.h"

#include "cards/settings.h"
#include "cards/table.h"

#include <stdio.h>
#include <stdlib.h>

static _Atomic(g1wb_exposure_handler *) handler;

/* No bit is set in this byte of the bitmap or beyond. */
static _Atomic size_t bytes_in_use;

void g1wb_set_exposure_handler(g1wb_exposure_handler *given) {
  handler = given;
}

static size_t card_number(uintptr_t address) {
  return (size_t)(g1wb_card_of(address) - g1wb_card_table.cards);
}

static void remember_cards(uintptr_t begin, size_t size) {
  _Atomic uint8_t *bits = g1wb_exposed_cards();
  if (!bits) {
    fputs("g1wb: there is no memory to note the heap bytes that a library may write\n", stderr);
    abort();
  }
  size_t last = card_number(begin + size - 1);
  for (size_t card = card_number(begin); card <= last; card++)
    bits[card / 8] |= (uint8_t)(1 << card % 8);
  for (size_t known = bytes_in_use;
       known <= last / 8 && !atomic_compare_exchange_weak(&bytes_in_use, &known, last / 8 + 1);) {
  }
}

void g1wb_expose(void *begin, size_t size, void *callee) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_lies_in_heap(begin) || (callee && g1wb_is_built_with_plugin(callee)))
    return;
  g1wb_exposure_handler *own = handler;
  if (own)
    own(begin, size);
  else if (g1wb_clip_to_heap(&first, &size))
    remember_cards(first, size);
}

/* Cards would not do here, since the collector may move the struct. */
void g1wb_expose_roots(void *begin, size_t size) {
  if (g1wb_lies_in_heap(begin) && !handler) {
    fprintf(stderr,
            "g1wb: the G1WB_ROOTS memory at %p lies in the heap, where its stores would not be "
            "logged; remove that annotation\n",
            begin);
    abort();
  }
  g1wb_expose(begin, size, NULL);
}

/* An object may have this alignment by chance. It is then exposed, so that it does not move. */
void g1wb_expose_aligned(void *begin, size_t alignment) {
  if (!handler || !g1wb_lies_in_heap(begin))
    return;
  if ((uintptr_t)begin % alignment) {
    fprintf(stderr,
            "g1wb: the heap memory at %p is used as a type that needs an alignment of %zu; keep "
            "that part in memory from aligned_alloc\n",
            begin, alignment);
    abort();
  }
  g1wb_expose(begin, alignment, NULL);
}

void g1wb_log_exposed_cards(void) {
  for (size_t byte = 0, end = g1wb_has_heap() ? bytes_in_use : 0; byte < end; byte++)
    for (unsigned bits = g1wb_layout.exposed[byte]; bits; bits &= bits - 1) {
      uint8_t *card = g1wb_card_table.cards + 8 * byte + __builtin_ctz(bits);
      g1wb_post_range((void *)g1wb_card_begin(card), 1);
    }
}

void g1wb_reset_exposure(void) {
  bytes_in_use = 0;
  handler = NULL;
}
