/* SPDX-License-Identifier: MIT */
/* Starts and stops marking, logs the values that stores overwrite, and gives them to
   the collector. */
#include "barrier/marking.h"

#include "barrier/slow-path.h"
#include "base/lock.h"
#include "cards/settings.h"
#include "cards/table.h"
#include "queues/backlogs.h"
#include "queues/spill.h"
#include "queues/thread.h"

#include <errno.h>
#include <string.h>

_Atomic uintptr_t g1wb_marking_active;

static bool is_marking(void) {
  return atomic_load_explicit(&g1wb_marking_active, memory_order_relaxed);
}

static int begin_marking(void) {
  if (!g1wb_has_heap())
    return EINVAL;
  if (!g1wb_settings.satb)
    return ENOTSUP;
  if (is_marking())
    return EBUSY;
  int error = g1wb_spill_open();
  atomic_store(&g1wb_marking_active, !error);
  return error;
}

int g1wb_marking_start(void) {
  g1wb_lock();
  int error = begin_marking();
  g1wb_unlock();
  return error;
}

static void hand_over_all_queues(void) {
  for (struct g1wb_thread *thread = g1wb_threads; thread; thread = thread->next)
    g1wb_queue_hand_over(&thread->overwritten, &g1wb_value_backlog);
}

void g1wb_marking_end(void) {
  if (!atomic_exchange(&g1wb_marking_active, 0))
    return;
  hand_over_all_queues();
  g1wb_buffers_release(g1wb_backlog_take(&g1wb_value_backlog, SIZE_MAX));
  g1wb_spill_close();
}

int g1wb_marking_stop(void) {
  g1wb_lock();
  int error = is_marking() ? 0 : EINVAL;
  g1wb_marking_end();
  g1wb_unlock();
  return error;
}

size_t g1wb_marking_poll(g1wb_value_visitor *visit, void *data) {
  g1wb_lock();
  struct g1wb_buffer *buffers = g1wb_backlog_take(&g1wb_value_backlog, SIZE_MAX);
  g1wb_unlock();

  size_t count = 0;
  for (const struct g1wb_buffer *buffer = buffers; buffer; buffer = buffer->next)
    for (size_t i = buffer->capacity; i-- > buffer->first;) {
      count += buffer->entries[i] != NULL;
      if (visit && buffer->entries[i])
        visit(buffer->entries[i], data);
    }

  g1wb_lock();
  g1wb_buffers_release(buffers);
  count += g1wb_spill_visit(visit, data);
  g1wb_unlock();
  return count;
}

size_t g1wb_marking_drain(g1wb_value_visitor *visit, void *data) {
  g1wb_lock();
  hand_over_all_queues();
  g1wb_unlock();
  return g1wb_marking_poll(visit, data);
}

void g1_wb_pre(void *value, struct g1wb_thread *thread) {
  (void)thread; /* it may be null, or the placeholder of a thread with no record */
  if (value && is_marking())
    g1wb_enqueue_slowly(&g1wb_value_backlog, value);
}

int g1wb_set_marking_limit(size_t values, void (*relieve)(void *data), void *data) {
  return g1wb_set_back_pressure(&g1wb_value_backlog,
                                (struct g1wb_back_pressure){values, relieve, data});
}

static inline void log_value(void *value) {
  struct g1wb_thread *thread = g1wb_current_thread;
  if (value && !g1wb_queue_try_push(&thread->overwritten, value))
    g1_wb_pre(value, thread);
}

void g1wb_keep_alive(void *value) {
  if (is_marking())
    log_value(value);
}

static void *read_slot(uintptr_t slot) {
  void *value;
  if (slot % sizeof value == 0)
    value = __atomic_load_n((void **)slot, __ATOMIC_RELAXED);
  else
    memcpy(&value, (void *)slot, sizeof value);
  return value;
}

void g1wb_pre_slot(void *slot) {
  if (g1wb_in_heap((uintptr_t)slot))
    log_value(read_slot((uintptr_t)slot));
}

/* A NaN box or a tag may take the top 17 bits of an address. */
static bool may_point_into_heap(const void *value) {
  uintptr_t address_bits = (uintptr_t)((UINT64_C(1) << 47) - 1);
  return (((uintptr_t)value - g1wb_card_table.heap_begin) & address_bits) <
         g1wb_card_table.heap_size;
}

/* Logs each aligned word that the bytes touch. With a step of 1, it also logs each misaligned word
   that lies wholly within them. */
static inline void log_words(void *begin, size_t size, size_t step, bool only_addresses) {
  uintptr_t first = (uintptr_t)begin;
  if (!is_marking() || !g1wb_clip_to_heap(&first, &size))
    return;
  for (uintptr_t slot = first & -sizeof(void *); slot < first + size; slot += step) {
    if (slot % sizeof(void *) && (slot < first || slot + sizeof(void *) > first + size))
      continue;
    void *value = read_slot(slot);
    if (!only_addresses || may_point_into_heap(value))
      log_value(value);
  }
}

void g1wb_pre_range(void *begin, size_t size) {
  log_words(begin, size, sizeof(void *), false);
}

void g1wb_pre_packed(void *begin, size_t size) {
  log_words(begin, size, 1, false);
}

void g1wb_pre_untyped(void *begin, size_t size, size_t step) {
  log_words(begin, size, step, true);
}
