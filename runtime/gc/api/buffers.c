/* SPDX-License-Identifier: MIT */
/* Cuts tracts from a claim. */
#include "buffers.h"

char *allocate_in_new_tract(struct stream *stream, size_t size, unsigned layout) {
  for (struct span span; has_claim(&stream->tract);) {
    cut_tract(&stream->tract);
    clear_tract(&stream->tract);
    if (next_hole_of(&stream->tract, size / GRANULE, &span))
      return begin_buffer(stream, span, size, layout);
  }
  return NULL;
}

char *allocate_in_claim(struct stream *stream, size_t size, unsigned layout) {
  if (stream->buffer->top && !must_seal_holes)
    stream->hole.end = extend_row(&stream->tract, stream->hole.end);
  if (size <= left_in_buffer(stream))
    return allocate_at(stream, top_of(stream), size, layout);
  return size <= LARGEST_SMALL ? allocate_in_new_tract(stream, size, layout) : NULL;
}
