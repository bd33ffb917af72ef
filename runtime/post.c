/* SPDX-License-Identifier: MIT */
/* The slow path of the post-write barrier, and the barriers for ranges. */
#include "post.h"

#include "backlogs.h"
#include "lock.h"
#include "settings.h"
#include "table.h"
#include "thread.h"

#include <errno.h>

static struct back_pressure {
  size_t limit;
  void (*relieve)(void *data);
  void *data;
} back_pressure;

/* True during the callback, whose own stores may reach the slow path and must not call it again. */
static G1WB_THREAD_LOCAL bool relieving;

void g1wb_post_reset(size_t backlog_bound) {
  g1wb_backlog_reset(&g1wb_card_backlog, backlog_bound);
  g1wb_sweep_needed = false;
  back_pressure = (struct back_pressure){0};
}

int g1wb_set_backlog_limit(size_t cards, void (*relieve)(void *data), void *data) {
  g1wb_lock();
  int error = g1wb_has_heap() ? 0 : EINVAL;
  if (!error)
    back_pressure = (struct back_pressure){cards, relieve, data};
  g1wb_unlock();
  return error;
}

/* The callback runs in the middle of a barrier. The code around that may have stored references
   that it has not logged yet, and GCC assumes that the barrier returns. So the callback must not be
   left by cancellation or by a forced return. */
static void relieve(const struct back_pressure *pressure) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  int held = g1wb_earlyret_hold();
  relieving = true;
  pressure->relieve(pressure->data);
  relieving = false;
  g1wb_earlyret_restore(held);
  pthread_setcancelstate(cancel_state, NULL);
}

void g1_wb_post(uint8_t *card, struct g1wb_thread *thread) {
  if ((uintptr_t)card - (uintptr_t)g1wb_card_table.cards >= g1wb_card_count())
    return;
  int saved_errno = errno;
  thread = g1wb_thread_attach(); /* the caller may only have had a stand-in to pass */
  g1wb_lock();
  g1wb_queue_push(thread ? &thread->cards : NULL, &g1wb_card_backlog, card);
  struct back_pressure pressure = back_pressure;
  bool over_limit = g1wb_card_backlog.length > pressure.limit;
  g1wb_unlock();

  if (over_limit && pressure.relieve && !relieving)
    relieve(&pressure);
  errno = saved_errno;
}

/* Steps 5 to 7. */
static inline void log_card(uint8_t *card) {
  g1wb_set_card(card, G1WB_CARD_DIRTY);
  struct g1wb_thread *thread = g1wb_current_thread;
  if (!g1wb_settings.queueless && !g1wb_queue_try_push(&thread->cards, card))
    g1_wb_post(card, thread);
}

void g1wb_post_slot(void *slot) {
  if (g1wb_in_heap((uintptr_t)slot) && !g1wb_card_is_dirty(g1wb_card_of((uintptr_t)slot)))
    log_card(g1wb_card_of((uintptr_t)slot));
}

void g1wb_post_range(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uint8_t *last = g1wb_card_of(first + size - 1);
  for (uint8_t *card = g1wb_card_of(first); card <= last; card++)
    if (!g1wb_card_is_dirty(card))
      log_card(card);
}

void g1wb_post_unqueued(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uint8_t *last = g1wb_card_of(first + size - 1);
  for (uint8_t *card = g1wb_card_of(first); card <= last; card++)
    if (!g1wb_card_is_dirty(card)) {
      g1wb_set_card(card, G1WB_CARD_DIRTY);
      g1wb_sweep_needed = true;
    }
}

typedef uintptr_t __attribute__((may_alias)) slot_word;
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

/* Steps 1 and 2 for slots on one card. The mask is 0 with the region filter off. */
static inline bool any_passes_filters(const slot_word *slot, const slot_word *end,
                                      uintptr_t region_mask) {
  while (end - slot >= STRIDE && stride_is_filtered(slot, region_mask))
    slot += STRIDE;
  for (; slot < end; slot++)
    if (((*slot ^ (uintptr_t)slot) & region_mask || !region_mask) && *slot)
      return true;
  return false;
}

void g1wb_post_slots(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (!g1wb_clip_to_heap(&first, &size))
    return;
  uintptr_t last = first + size - 1;
  first &= -sizeof(slot_word);
  uintptr_t last_on_card = ((uintptr_t)1 << g1wb_layout.card_shift) - 1;
  for (uint8_t *card = g1wb_card_of(first); first <= last; card++) {
    uintptr_t next = (first | last_on_card) + 1;
    if (!g1wb_card_is_dirty(card) &&
        any_passes_filters((slot_word *)first, (slot_word *)(next <= last ? next : last + 1),
                           g1wb_settings.region_mask))
      log_card(card);
    first = next;
  }
}
