/* SPDX-License-Identifier: MIT */
/* Per-thread queues, and the backlogs that their buffers are handed over to. Cards and overwritten
   values use the same machinery. All but g1wb_queue_try_push needs the lock. */
#ifndef G1WB_QUEUES_QUEUE_H
#define G1WB_QUEUES_QUEUE_H

#include "abi/entry-points.h"

#include <stdbool.h>

/* Fills from the top down: entries[first] to entries[capacity - 1] are in use. */
struct g1wb_buffer {
  struct g1wb_buffer *next;
  size_t first;
  size_t capacity;
  void **entries;
};

struct g1wb_queue {
  _Atomic size_t index; /* in bytes; 0 when full, or with no buffer */
  void **entries;
  struct g1wb_buffer *buffer;
};
G1WB_ASSERT_WORD(struct g1wb_queue, index, G1WB_QUEUE_INDEX);
G1WB_ASSERT_WORD(struct g1wb_queue, entries, G1WB_QUEUE_ENTRIES);
G1WB_ASSERT_WORD(struct g1wb_queue, buffer, G1WB_QUEUE_BUFFER);

/* Buffers that were handed over, oldest first. */
struct g1wb_backlog {
  struct g1wb_buffer *head;
  struct g1wb_buffer *tail;
  size_t length; /* in entries */
  size_t bound;  /* past this length, entries spill */
  /* Records an entry that no buffer can hold in a place that needs no new memory. */
  void (*spill)(void *entry);
  /* Whether new buffers are filled with nulls. Emitted code lowers the index before it writes the
     entry, so a forked child may find an entry that was never written. Cards need no such care,
     since the child sweeps the table instead. */
  bool starts_null;
  struct g1wb_back_pressure {
    size_t limit;
    void (*relieve)(void *data);
    void *data;
  } back_pressure;
  uint64_t entries_received;
  uint64_t buffers_received;
  uint64_t slow_calls;
};

/* Step 6 of the barrier: enqueues ENTRY if the buffer has room. */
static inline bool g1wb_queue_try_push(struct g1wb_queue *queue, void *entry) {
  size_t index = atomic_load_explicit(&queue->index, memory_order_relaxed);
  if (index == 0)
    return false;
  index -= sizeof(void *);
  queue->entries[index / sizeof(void *)] = entry;
  atomic_store_explicit(&queue->index, index, memory_order_release);
  return true;
}

/* Step 7. It cannot fail, and may let go of the lock meanwhile. `queue` is null for a thread that
   has none. */
void g1wb_queue_push(struct g1wb_queue *queue, struct g1wb_backlog *backlog, void *entry);

/* Leaves the queue with no buffer. Its thread is the caller, or is stopped. */
void g1wb_queue_hand_over(struct g1wb_queue *queue, struct g1wb_backlog *backlog);

size_t g1wb_queue_length(const struct g1wb_queue *queue);

/* Removes the oldest buffers, until they hold `wanted` entries or none are left. */
struct g1wb_buffer *g1wb_backlog_take(struct g1wb_backlog *backlog, size_t wanted);

/* Discards the entries and the back-pressure, and restarts the counters. */
void g1wb_backlog_reset(struct g1wb_backlog *backlog, size_t bound);

/* Gives back a list of buffers. */
void g1wb_buffers_release(struct g1wb_buffer *buffers);

/* Frees the spare buffers, and sets the capacity of new ones. */
void g1wb_buffers_configure(size_t capacity);

size_t g1wb_buffer_bytes(void);

#endif
