/* SPDX-License-Identifier: MIT */
/* The allocator's middle path: a thread goes from hole to hole in what it has taken already,
   without the lock. Sizes are with the header, and the thread is busy. */
#ifndef G1WB_GC_BUFFERS_H
#define G1WB_GC_BUFFERS_H

#include "gc/collect/steps.h"
#include "gc/threads/stopping.h"

/* For an object up to this size, a thread goes on to its next hole. */
enum { LARGEST_SMALL = 256 };

/* A pause that is asked for meanwhile sets `limit` to 0, before or after this does. */
ALWAYS_INLINE void open_buffer(struct stream *stream) {
  if (heap.sites) /* each allocation is to be noted */
    return;
  uintptr_t limit = (uintptr_t)header_of(address_of(stream->hole.end));
  if (stops_by_signal)
    __atomic_store_n(&stream->buffer->limit, limit, __ATOMIC_RELAXED);
  else
    __atomic_store_n(&stream->buffer->limit, limit, __ATOMIC_SEQ_CST);
  if (is_asked_to_stop())
    __atomic_store_n(&stream->buffer->limit, 0, __ATOMIC_RELAXED);
}

ALWAYS_INLINE char *allocate_at(struct stream *stream, size_t granule, size_t size,
                                unsigned layout) {
  char *object = address_of(granule);
  *header_of(object) = (header)layout << LAYOUT_SHIFT | size;
  stream->buffer->top = (uintptr_t)header_of(object) + size;
  open_buffer(stream);
  return object;
}

/* SPAN is zeroed, and its first object is taken. */
ALWAYS_INLINE char *begin_buffer(struct stream *stream, struct span span, size_t size,
                                 unsigned layout) {
  leave_hole(stream);
  stream->hole = span;
  return allocate_at(stream, span.first, size, layout);
}

ALWAYS_INLINE size_t left_in_buffer(const struct stream *stream) {
  uintptr_t top = stream->buffer->top;
  return top ? (uintptr_t)header_of(address_of(stream->hole.end)) - top : 0;
}

/* Each gives null if the thread's claim has no room for it. The first gives up its buffer's tract.
 */
char *allocate_in_new_tract(struct stream *stream, size_t size, unsigned layout);
char *allocate_in_claim(struct stream *stream, size_t size, unsigned layout);

ALWAYS_INLINE char *allocate_without_lock(struct stream *stream, size_t size, unsigned layout) {
  struct span span;
  if (size <= left_in_buffer(stream))
    return allocate_at(stream, top_of(stream), size, layout);
  if (size <= LARGEST_SMALL && next_hole_of(&stream->tract, size / GRANULE, &span))
    return begin_buffer(stream, span, size, layout);
  return has_claim(&stream->tract) && !may_end_marking ? allocate_in_claim(stream, size, layout)
                                                       : NULL;
}

#endif
