/* SPDX-License-Identifier: MIT */
#include "marking.h"

#include "lock.h"
#include "settings.h"
#include "table.h"
#include "thread.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

_Atomic uintptr_t g1wb_marking_active;

/* An overwritten value exists nowhere else, so those that no buffer can hold go to a bitmap with
   a bit for each heap byte. It is reserved when marking starts, and untouched until needed. */
static uint8_t *spilled;
static size_t spilled_first = SIZE_MAX, spilled_end; /* the bytes of it that may be nonzero */

static void spill_value(void *value) {
  if (!spilled || !g1wb_in_heap((uintptr_t)value))
    return; /* it keeps no object alive */
  size_t offset = (uintptr_t)value - g1wb_card_table.heap_begin;
  spilled[offset / 8] |= (uint8_t)(1U << offset % 8);
  if (offset / 8 < spilled_first)
    spilled_first = offset / 8;
  if (offset / 8 >= spilled_end)
    spilled_end = offset / 8 + 1;
}

static void forget_spilled_range(void) {
  spilled_first = SIZE_MAX;
  spilled_end = 0;
}

/* Clears and returns the first nonzero byte from `*place` on, and moves `*place` to it. */
static unsigned take_spilled_bits(size_t *place) {
  if (*place < spilled_first)
    *place = spilled_first;
  for (; *place < spilled_end; ++*place) {
    unsigned bits = spilled[*place];
    if (*place == spilled_first && ++spilled_first == spilled_end)
      forget_spilled_range();
    if (bits) {
      spilled[*place] = 0;
      return bits;
    }
  }
  return 0;
}

/* Under the lock, which it lets go of meanwhile. One pass, or mutators that keep spilling could
   keep the caller here for ever. */
static size_t visit_spilled_values(g1wb_value_visitor *visit, void *data) {
  size_t count = 0;
  unsigned bits;
  for (size_t place = 0; (bits = take_spilled_bits(&place)); place++) {
    char *bytes = (char *)g1wb_card_table.heap_begin + place * 8;
    g1wb_unlock();
    for (; bits; bits &= bits - 1, count++)
      if (visit)
        visit(bytes + __builtin_ctz(bits), data);
    g1wb_lock();
  }
  return count;
}

struct g1wb_backlog g1wb_value_backlog = {.spill = spill_value, .starts_null = true};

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
  void *bitmap = mmap(NULL, g1wb_card_table.heap_size / 8, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bitmap == MAP_FAILED)
    return ENOMEM;
  spilled = bitmap;
  atomic_store(&g1wb_marking_active, 1);
  return 0;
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
  munmap(spilled, g1wb_card_table.heap_size / 8);
  spilled = NULL;
  forget_spilled_range();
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
  count += visit_spilled_values(visit, data);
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
  if (!value || !is_marking())
    return;
  int saved_errno = errno;
  g1wb_lock();
  thread = g1wb_thread_attach(); /* the caller may only have had a stand-in to pass */
  g1wb_queue_push(thread ? &thread->overwritten : NULL, &g1wb_value_backlog, value);
  g1wb_unlock();
  errno = saved_errno;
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

static void log_slot(uintptr_t slot) {
  void *value;
  if (slot % sizeof value == 0)
    value = __atomic_load_n((void **)slot, __ATOMIC_RELAXED);
  else
    memcpy(&value, (void *)slot, sizeof value);
  log_value(value);
}

void g1wb_pre_slot(void *slot) {
  if (g1wb_in_heap((uintptr_t)slot))
    log_slot((uintptr_t)slot);
}

void g1wb_pre_range(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (is_marking() && g1wb_clip_to_heap(&first, &size))
    for (uintptr_t slot = first & -sizeof(void *); slot < first + size; slot += sizeof(void *))
      log_slot(slot);
}

void g1wb_pre_packed(void *begin, size_t size) {
  uintptr_t first = (uintptr_t)begin;
  if (is_marking() && g1wb_clip_to_heap(&first, &size))
    for (uintptr_t slot = first; slot + sizeof(void *) <= first + size; slot++)
      log_slot(slot);
}
