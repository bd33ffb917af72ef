/* SPDX-License-Identifier: MIT */
/* The slow path of the post-write barrier, and the barriers for ranges. */
#include "barrier/post.h"

#include "barrier/slow-path.h"
#include "cards/settings.h"
#include "cards/table.h"
#include "queues/backlogs.h"
#include "queues/thread.h"

void g1wb_post_reset(size_t backlog_bound) {
  g1wb_backlog_reset(&g1wb_card_backlog, backlog_bound);
  g1wb_sweep_needed = false;
}

int g1wb_set_backlog_limit(size_t cards, void (*relieve)(void *data), void *data) {
  return g1wb_set_back_pressure(&g1wb_card_backlog,
                                (struct g1wb_back_pressure){cards, relieve, data});
}

void g1_wb_post(uint8_t *card, struct g1wb_thread *thread) {
  (void)thread; /* it may be null, or the placeholder of a thread with no record */
  if ((uintptr_t)card - (uintptr_t)g1wb_card_table.cards < g1wb_card_count())
    g1wb_enqueue_slowly(&g1wb_card_backlog, card);
}

/* Steps 5 to 7. */
static inline void log_card(uint8_t *card) {
  g1wb_dirty_card(card);
  struct g1wb_thread *thread = g1wb_current_thread;
  if (!g1wb_settings.queueless && !g1wb_queue_try_push(&thread->cards, card))
    g1_wb_post(card, thread);
}

void g1wb_post_slot(void *slot) {
  if (g1wb_in_heap((uintptr_t)slot) && !g1wb_card_is_dirty(g1wb_card_of((uintptr_t)slot)))
    log_card(g1wb_card_of((uintptr_t)slot));
}

typedef uintptr_t __attribute__((may_alias)) slot_word;

/* The first clean card from `card` on, or one past `last`. A long range is mostly in a young
   object, or is written again and again, so whole words of dirty cards are passed over. */
static inline uint8_t *next_clean_card(uint8_t *card, const uint8_t *last) {
  _Static_assert(G1WB_CARD_DIRTY == 0, "a word of dirty cards is 0");
  while (card <= last && g1wb_card_is_dirty(card)) {
    /* The table begins at a page, and is padded to whole words. */
    slot_word *word = (slot_word *)((uintptr_t)card & -sizeof *word);
    card = __atomic_load_n(word, __ATOMIC_RELAXED) ? card + 1 : (uint8_t *)(word + 1);
  }
  return card;
}

void g1wb_post_range(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uint8_t *last = g1wb_card_of(first + size - 1);
  for (uint8_t *card = g1wb_card_of(first); (card = next_clean_card(card, last)) <= last; card++)
    log_card(card);
}

void g1wb_post_unqueued(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uint8_t *last = g1wb_card_of(first + size - 1);
  for (uint8_t *card = g1wb_card_of(first); card <= last; card++)
    if (!g1wb_card_is_dirty(card)) {
      g1wb_dirty_card(card);
      g1wb_sweep_needed = true;
    }
}

typedef uintptr_t __attribute__((may_alias, vector_size(16), aligned(sizeof(void *)))) slot_vector;
enum { LANES = sizeof(slot_vector) / sizeof(slot_word), STRIDE = 4 * LANES };

/* Says whether the STRIDE slots are all null or all point into their own region. */
static inline bool stride_is_filtered(const slot_word *slots, uintptr_t region_mask) {
  const slot_vector *v = (const slot_vector *)slots;
  slot_vector some = v[0] | v[1] | v[2] | v[3];
  slot_vector every = v[0] & v[1] & v[2] & v[3];
  uintptr_t in_some = 0;
  uintptr_t in_every = UINTPTR_MAX;
#pragma GCC unroll 4
  for (size_t lane = 0; lane < LANES; lane++) {
    in_some |= some[lane];
    in_every &= every[lane];
  }
  uintptr_t differing = (in_some ^ (uintptr_t)slots) | (in_every ^ (uintptr_t)slots);
  return !in_some || (region_mask && !(differing & region_mask));
}

/* The same for a mixture of both. It takes a value in the first region of the address space for
   null, since no heap lies there. Halves of words are compared, as SSE2 cannot compare whole ones.
 */
static inline bool stride_is_mixed(const slot_word *slots, uintptr_t region_mask) {
  typedef int32_t __attribute__((vector_size(16))) halves;
  const slot_vector *v = (const slot_vector *)slots;
  unsigned shift = (unsigned)__builtin_ctzl(region_mask);
  halves own = (halves)((slot_vector){0} + ((uintptr_t)slots >> shift)), strange = {0};
#pragma GCC unroll 4
  for (size_t i = 0; i < STRIDE / LANES; i++) {
    halves region = (halves)(v[i] >> shift);
    strange |= region & ~(region == own);
  }
  return !(strange[0] | strange[1] | strange[2] | strange[3]);
}

/* Steps 1 and 2. The mask is 0 with the region filter off. */
static inline bool passes_filters(uintptr_t slot, uintptr_t value, uintptr_t region_mask) {
  return ((value ^ slot) & region_mask || !region_mask) && value;
}

void g1wb_post_store(void *slot, uintptr_t value) {
  if (passes_filters((uintptr_t)slot, value, g1wb_settings.region_mask))
    g1wb_post_slot(slot);
}

/* The slots are on one card. */
static inline bool any_passes_filters(const slot_word *slot, const slot_word *end,
                                      uintptr_t region_mask) {
  while (end - slot >= STRIDE && stride_is_filtered(slot, region_mask))
    slot += STRIDE;
  /* A region's number must fit in one half, or the halves of a value could each match another. */
  if (region_mask && (uint64_t)((uintptr_t)slot >> __builtin_ctzl(region_mask)) >> 32 == 0)
    while (end - slot >= STRIDE && stride_is_mixed(slot, region_mask))
      slot += STRIDE;
  for (; slot < end; slot++)
    if (passes_filters((uintptr_t)slot, *slot, region_mask))
      return true;
  return false;
}

void g1wb_post_slots(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uintptr_t end = first + size;
  first &= -sizeof(slot_word);
  uint8_t *last = g1wb_card_of(end - 1);
  for (uint8_t *card = g1wb_card_of(first); (card = next_clean_card(card, last)) <= last; card++) {
    uintptr_t from = g1wb_card_begin(card);
    if (any_passes_filters((slot_word *)(from > first ? from : first),
                           (slot_word *)(card < last ? g1wb_card_begin(card + 1) : end),
                           g1wb_settings.region_mask))
      log_card(card);
  }
}
