/* SPDX-License-Identifier: MIT */
/* The barriers that the plugin is compared with, as an expert would write them by hand. They use
   the same table, queues and stub. Define one of HAND_G1, HAND_FENCED and HAND_CARD. */
#ifndef HAND_BARRIERS_H
#define HAND_BARRIERS_H

#include "queues/thread.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define INLINE static inline __attribute__((always_inline))
enum { REGION_SHIFT = 20, CARD_SHIFT = 9, FENCED_YOUNG = 2 };

#if __SIZEOF_POINTER__ == 8
typedef unsigned long long hand_index;
#else
typedef unsigned long hand_index;
#endif

/* The stub keeps every register, so that the fast path pays for no call. */
extern void *const g1_wb_post_stub;
INLINE void hand_slow_call(uint8_t *card) {
#if defined __x86_64__
  __asm__ volatile("lea -128(%%rsp), %%rsp\n call *%1" : : "a"(card), "m"(g1_wb_post_stub) : "cc");
#elif defined __i386__
  __asm__ volatile("call *%1" : : "a"(card), "m"(g1_wb_post_stub) : "cc");
#elif defined __arch64__
  __asm__ volatile("jmpl %1, %%g1\n mov %0, %%g5"
                   :
                   : "r"(card), "r"(g1_wb_post_stub)
                   : "g1", "g5", "cc");
#else
  __asm__ volatile("jmpl %1, %%g1\n mov %0, %%g5" : : "r"(card), "r"(g1_wb_post_stub) : "g1", "cc");
#endif
}

INLINE void hand_log(uint8_t *card) {
#ifdef HAND_CARD
  *card = G1WB_CARD_DIRTY;
#else
  if (LIKELY(*card == G1WB_CARD_DIRTY))
    return;
  /* With types that the table does not have, so that GCC need not load it again. */
  *(volatile _Bool *)card = G1WB_CARD_DIRTY;
  struct g1wb_queue *queue = &g1wb_current_thread->cards;
  hand_index *index = (hand_index *)&queue->index;
  if (LIKELY(*index))
    *(_Bool **)((char *)queue->entries + (*index -= sizeof card)) = (_Bool *)card;
  else
    hand_slow_call(card);
#endif
}

/* Whether the card is young. If not, JDK 8 has a fence before it is tested again. */
INLINE bool hand_fence(const uint8_t *card) {
#ifdef HAND_FENCED
  if (*card == FENCED_YOUNG)
    return true;
  atomic_thread_fence(memory_order_seq_cst);
#endif
  (void)card;
  return false;
}

INLINE bool hand_in_one_region(const void *one, const void *other) {
#ifdef HAND_CARD
  return (void)one, (void)other, false;
#else
  return ((uintptr_t)one ^ (uintptr_t)other) >> REGION_SHIFT == 0;
#endif
}

/* An expert writes a barrier only where the slot is in the heap, so there is no heap check. */
INLINE uint8_t *hand_card_of(const void *slot) {
  return (uint8_t *)(g1wb_card_table.biased_cards + ((uintptr_t)slot >> CARD_SHIFT));
}

INLINE void hand_log_slot(void *slot) {
  uint8_t *card = hand_card_of(slot);
  if (!hand_fence(card))
    hand_log(card);
}

/* For the bytes of one object, of which there is at least one. It has no filter. */
INLINE void hand_range_barrier(void *begin, size_t size) {
  uint8_t *card = hand_card_of(begin), *last = hand_card_of((char *)begin + size - 1);
  if (hand_fence(card))
    return;
  do
    hand_log(card);
  while (++card <= last);
}

#ifdef AS_HOOKS
/* For source that has no macros: a hook is compiled as the same call written after each store, and
   the stores that initialise an object run none. */
G1WB_HOOK(default, before) static inline void hand_pre_hook(void *slot, void *old_value) {
  (void)old_value;
  if (!LIKELY(!*(volatile uintptr_t *)&g1wb_marking_active))
    g1wb_pre_slot(slot);
}

/* Here a value may be NULL, and a slot may be in a node on the stack. */
G1WB_HOOK(default, after) static inline void hand_hook(void *slot, void *value) {
#ifndef HAND_CARD
  if (hand_in_one_region(slot, value))
    return;
  __asm__ volatile(""); /* or GCC computes both conditions, and branches once */
  if (!LIKELY(value))
    return;
#endif
  (void)value;
  uintptr_t offset = (uintptr_t)slot - g1wb_card_table.heap_begin;
  if (!LIKELY(offset < g1wb_card_table.heap_size))
    return;
  uint8_t *card = g1wb_card_table.cards + (offset >> CARD_SHIFT);
  if (!hand_fence(card))
    hand_log(card);
}
#endif

#endif
