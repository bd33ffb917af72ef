/* SPDX-License-Identifier: MIT */
/* The inner loop of reach.c and written.c. It is compiled once for each generation.

   An object gets the bit of its first granule when it is reached, and the others when it is
   scanned, since only then is its header in the cache. */
#ifndef G1WB_GC_SCAN_H
#define G1WB_GC_SCAN_H

#include "edges.h"
#include "gc/common/memcheck.h"
#include "pile.h"

/* An object or a card waits for this many others after it is prefetched. */
enum { PREFETCH_DISTANCE = 16 };

/* What the inner loops need of the heap and the worker. In a local, GCC can keep it in registers;
   it must assume that any store of a word changes the originals. */
struct view {
  struct worker *worker;
  enum generation generation;
  char **top;
  char *begin;
  size_t size;
  unsigned region_shift;
  const uint8_t *flags;
  struct block *blocks;
  bool has_tags, is_shared;
};

ALWAYS_INLINE struct view view_of(struct worker *worker, enum generation generation) {
  return (struct view){worker,
                       generation,
                       worker->top,
                       heap.begin,
                       heap.size,
                       heap.region_shift,
                       heap.flags,
                       heap.blocks,
                       config.is_reference,
                       worker->walk->is_shared};
}

/* Any edge, if its region has one of the flags that the walk looks for. */
void follow(struct worker *worker, word *place, word value, enum meaning meaning);

/* PLACE refers to OFFSET, which is in a candidate. */
void remember(struct worker *worker, const word *place, size_t offset);

/* An ephemeron, or an object for `trace`. */
ALWAYS_INLINE bool is_special(const struct layout *layout) {
  return (1 << TRACED | 1 << EPHEMERON) >> layout->like & 1;
}
void scan_specially(struct worker *worker, char *object, char *begin, char *end);

ALWAYS_INLINE word *reached_bits(struct block *block, enum generation generation) {
  return generation == YOUNG ? &block->old : &block->marks;
}

ALWAYS_INLINE word unreached_bits(struct block *block, enum generation generation) {
  return peek(generation == YOUNG ? &block->young : &block->old) &
         ~peek(reached_bits(block, generation));
}

ALWAYS_INLINE void add_bits(word *place, word bits, bool is_shared) {
  if (is_shared)
    __atomic_fetch_or(place, bits, __ATOMIC_SEQ_CST);
  else
    *place |= bits;
}

/* Sets a bit that was clear just now. False if another worker has come first. */
ALWAYS_INLINE bool claim_bit(word *place, size_t granule, bool is_shared) {
  word bit = bit_of(granule);
  if (is_shared)
    return !(__atomic_fetch_or(place, bit, __ATOMIC_SEQ_CST) & bit);
  *place |= bit;
  return true;
}

ALWAYS_INLINE unsigned wanted_flag(enum generation generation) {
  return generation == YOUNG ? HAS_YOUNG : IN_USE;
}

/* The flags of regions for which the bits alone do not say whether an edge matters. */
ALWAYS_INLINE unsigned special_flags(enum generation generation) {
  return IS_LARGE | MAY_MOVE | (generation == OLD ? IS_CANDIDATE : 0);
}

ALWAYS_INLINE void reach(void *data, word *place, bool is_exact) {
  struct view *view = data;
  word value = peek(place); /* if the program changes it meanwhile, that leaves a dirty card */
  size_t offset = (value - (word)view->begin) & ADDRESS_BITS, granule = offset / GRANULE;
  if (offset >= view->size)
    return;
  unsigned flags = peek_byte(view->flags + (offset >> view->region_shift));
  if (view->generation == YOUNG && !(flags & HAS_YOUNG))
    return;
  if (__builtin_expect(!(flags & special_flags(view->generation)), true)) {
    struct block *block = view->blocks + granule / WORD_BITS;
    if (!(unreached_bits(block, view->generation) & bit_of(granule)))
      return;
    if (__builtin_expect(peek(&block->starts) & bit_of(granule) && !(view->has_tags && is_exact) &&
                             view->top != view->worker->limit,
                         true)) {
      if (claim_bit(reached_bits(block, view->generation), granule, view->is_shared))
        *view->top++ = view->begin + granule * GRANULE;
      return;
    }
  }
  view->worker->top = view->top;
  follow(view->worker, place, value, is_exact ? meaning_of(value) : PERHAPS_REFERENCE);
  view->top = view->worker->top;
}

ALWAYS_INLINE void scan_part(struct view *view, char *object, char *begin, char *end) {
  const struct layout *layout = layout_of(object);
  count_as_initialised(begin, (size_t)(end - begin));
  if (!is_special(layout)) {
    visit_layout(layout, (word *)object, (word *)begin, (word *)end, reach, view);
    return;
  }
  view->worker->top = view->top;
  scan_specially(view->worker, object, begin, end);
  view->top = view->worker->top;
}

#endif
