/* SPDX-License-Identifier: MIT */
/* Allocates buffers, and moves them between queues, backlogs and a list of spares. */
#include "queues/queue.h"

#include "base/lock.h"

#include <stdlib.h>
#include <string.h>

/* Enough to make steady use free of malloc, without keeping a burst's memory for ever. */
enum { MOST_SPARE_BYTES = 64 << 10 };

static size_t new_capacity;
static size_t allocated_bytes;
static struct g1wb_buffer *spares;
static size_t spare_bytes;

static size_t size_of_buffer(size_t capacity) {
  return sizeof(struct g1wb_buffer) + capacity * sizeof(void *);
}

/* It may let go of the lock meanwhile. */
static struct g1wb_buffer *acquire_buffer(void) {
  size_t capacity = new_capacity;
  size_t size = size_of_buffer(capacity);
  struct g1wb_buffer *buffer = spares;
  if (buffer) {
    spares = buffer->next;
    spare_bytes -= size;
  } else {
    g1wb_unlock();
    buffer = malloc(size);
    g1wb_lock();
    if (!buffer)
      return NULL;
    allocated_bytes += size;
  }
  *buffer = (struct g1wb_buffer){
      .first = capacity, .capacity = capacity, .entries = (void **)(buffer + 1)};
  return buffer;
}

void g1wb_buffers_release(struct g1wb_buffer *buffers) {
  while (buffers) {
    struct g1wb_buffer *buffer = buffers;
    buffers = buffer->next;
    size_t size = size_of_buffer(buffer->capacity);
    if (buffer->capacity == new_capacity && spare_bytes < MOST_SPARE_BYTES) {
      buffer->next = spares;
      spares = buffer;
      spare_bytes += size;
    } else {
      allocated_bytes -= size;
      g1wb_free_later(buffer);
    }
  }
}

void g1wb_buffers_configure(size_t capacity) {
  struct g1wb_buffer *outdated = spares;
  spares = NULL;
  spare_bytes = 0;
  new_capacity = 0;
  g1wb_buffers_release(outdated);
  new_capacity = capacity;
}

size_t g1wb_buffer_bytes(void) {
  return allocated_bytes;
}

/* Moves what fits into the last buffer, so that only that one is ever partly filled. */
static void top_up(struct g1wb_buffer *last, struct g1wb_buffer *buffer) {
  size_t length = buffer->capacity - buffer->first;
  size_t moved = length < last->first ? length : last->first;
  last->first -= moved;
  memcpy(last->entries + last->first, buffer->entries + buffer->first, moved * sizeof(void *));
  buffer->first += moved;
}

static void receive(struct g1wb_backlog *backlog, struct g1wb_buffer *buffer) {
  size_t length = buffer->capacity - buffer->first;
  backlog->entries_received += length;
  backlog->buffers_received += length != 0;
  if (backlog->length + length > backlog->bound) {
    while (buffer->first < buffer->capacity)
      backlog->spill(buffer->entries[buffer->first++]);
  } else {
    backlog->length += length;
    if (backlog->tail)
      top_up(backlog->tail, buffer);
  }
  if (buffer->first == buffer->capacity) {
    g1wb_buffers_release(buffer);
  } else {
    *(backlog->tail ? &backlog->tail->next : &backlog->head) = buffer;
    backlog->tail = buffer;
  }
  g1wb_notify();
}

void g1wb_queue_hand_over(struct g1wb_queue *queue, struct g1wb_backlog *backlog) {
  struct g1wb_buffer *buffer = queue->buffer;
  if (!buffer)
    return;
  buffer->first = atomic_exchange(&queue->index, 0) / sizeof(void *);
  queue->entries = NULL;
  queue->buffer = NULL;
  receive(backlog, buffer);
}

void g1wb_queue_push(struct g1wb_queue *queue, struct g1wb_backlog *backlog, void *entry) {
  backlog->slow_calls++;
  if (queue)
    g1wb_queue_hand_over(queue, backlog);
  struct g1wb_buffer *buffer = acquire_buffer();
  if (!buffer) {
    backlog->spill(entry);
    g1wb_notify();
    return;
  }
  if (backlog->starts_null)
    memset(buffer->entries, 0, buffer->capacity * sizeof(void *));
  buffer->entries[--buffer->first] = entry;
  if (!queue || queue->buffer) { /* an instrumented malloc may have given it one */
    receive(backlog, buffer);
    return;
  }
  queue->buffer = buffer;
  queue->entries = buffer->entries;
  atomic_store_explicit(&queue->index, buffer->first * sizeof(void *), memory_order_relaxed);
}

size_t g1wb_queue_length(const struct g1wb_queue *queue) {
  return queue->buffer ? queue->buffer->capacity - atomic_load(&queue->index) / sizeof(void *) : 0;
}

struct g1wb_buffer *g1wb_backlog_take(struct g1wb_backlog *backlog, size_t wanted) {
  struct g1wb_buffer *taken = NULL;
  struct g1wb_buffer **end = &taken;
  size_t length = 0;
  while (backlog->head && length < wanted) {
    *end = backlog->head;
    length += (*end)->capacity - (*end)->first;
    end = &(*end)->next;
    backlog->head = *end;
  }
  *end = NULL;
  backlog->length -= length;
  if (!backlog->head)
    backlog->tail = NULL;
  return taken;
}

void g1wb_backlog_reset(struct g1wb_backlog *backlog, size_t bound) {
  g1wb_buffers_release(g1wb_backlog_take(backlog, SIZE_MAX));
  *backlog = (struct g1wb_backlog){
      .bound = bound, .spill = backlog->spill, .starts_null = backlog->starts_null};
}
