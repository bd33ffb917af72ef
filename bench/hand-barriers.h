/* SPDX-License-Identifier: MIT */
/* The barriers that the plugin is compared with, as one would write them by hand. They use the same
   table and queues. Define one of HAND_G1, HAND_FENCED and HAND_CARD. */
#ifndef HAND_BARRIERS_H
#define HAND_BARRIERS_H

#include "../runtime/thread.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
enum { REGION_SHIFT = 20, CARD_SHIFT = 9, FENCED_YOUNG = 2 };

void hand_enqueue(uint8_t *card);

static inline __attribute__((always_inline)) void hand_barrier(void *slot, void *value) {
#ifndef HAND_CARD
  if (((uintptr_t)slot ^ (uintptr_t)value) >> REGION_SHIFT == 0 || !LIKELY(value))
    return;
#endif
  uintptr_t offset = (uintptr_t)slot - g1wb_card_table.heap_begin;
  if (!LIKELY(offset < g1wb_card_table.heap_size))
    return;
  uint8_t *card = g1wb_card_table.cards + (offset >> CARD_SHIFT);
#ifdef HAND_CARD
  (void)value;
  *card = G1WB_CARD_DIRTY;
#else
#ifdef HAND_FENCED
  if (*card == FENCED_YOUNG)
    return;
  atomic_thread_fence(memory_order_seq_cst);
#endif
  if (!LIKELY(*card == G1WB_CARD_DIRTY))
    hand_enqueue(card);
#endif
}

#ifdef AS_HOOKS
/* For source that has no macros: a hook is compiled as the same call written after each store. */
G1WB_HOOK(default, before) static inline void hand_pre_hook(void *slot, void *old_value) {
  (void)old_value;
  if (!LIKELY(!*(volatile uintptr_t *)&g1wb_marking_active))
    g1wb_pre_slot(slot);
}

G1WB_HOOK(default, after) static inline void hand_hook(void *slot, void *value) {
  hand_barrier(slot, value);
}
#endif

#endif
