/* SPDX-License-Identifier: MIT */
/* Ranges of granules in the blocks' bitmaps. */
#ifndef G1WB_GC_BITS_H
#define G1WB_GC_BITS_H

#include "regions.h"

/* For what another thread may be changing, where either value will do. GCC forgets what it knows of
   memory at an atomic load. */
__attribute__((no_sanitize("address", "thread"))) static inline word peek(const word *place) {
  return *(const volatile word *)place;
}

__attribute__((no_sanitize("thread"))) static inline unsigned peek_byte(const uint8_t *place) {
  return *(const volatile uint8_t *)place;
}

static inline size_t lowest_bit(word bits) {
  return (size_t)__builtin_ctzl(bits);
}

static inline size_t highest_bit(word bits) {
  return WORD_BITS - 1 - (size_t)__builtin_clzl(bits);
}

/* The builtin is a call of libgcc's on most targets, x86-64's baseline among them. */
static inline size_t count_bits(word bits) {
  const word all = ~(word)0;
  bits -= bits >> 1 & all / 3;
  bits = (bits & all / 5) + (bits >> 2 & all / 5);
  return ((bits + (bits >> 4)) & all / 17) * (all / 255) >> (WORD_BITS - 8);
}

/* The bits of FIRST's block, from FIRST up to END or the block's end. */
static inline word bits_between(size_t first, size_t end) {
  size_t count = end - first;
  return (count < WORD_BITS ? ((word)1 << count) - 1 : ~(word)0) << first % WORD_BITS;
}

static inline size_t next_block(size_t granule) {
  return (granule | (WORD_BITS - 1)) + 1;
}

/* Sets or clears the bits from FIRST up to END in one of a block's bitmaps. */
#define SET_BITS(bitmap, first, end)                                                               \
  for (size_t at_ = (first), end_ = (end); at_ < end_; at_ = next_block(at_))                      \
  block_of(at_)->bitmap |= bits_between(at_, end_)
#define CLEAR_BITS(bitmap, first, end)                                                             \
  for (size_t at_ = (first), end_ = (end); at_ < end_; at_ = next_block(at_))                      \
  block_of(at_)->bitmap &= ~bits_between(at_, end_)

static inline word free_bits(const struct block *block) {
  return ~(peek(&block->old) | peek(&block->young));
}

/* The first granule from FIRST on that is free, or that is not. END if there is none before. */
static inline size_t next_granule(size_t first, size_t end, bool is_free) {
  for (; first < end; first = next_block(first)) {
    word bits = (free_bits(block_of(first)) ^ (is_free ? 0 : ~(word)0)) >> first % WORD_BITS;
    if (bits)
      return MIN(first + lowest_bit(bits), end);
  }
  return end;
}

#endif
