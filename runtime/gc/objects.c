/* SPDX-License-Identifier: MIT */
/* Searches the bitmap of starts. In a young region only each thread's buffer has a bit at first, so
   a search goes on from there by the headers, and gives bits to the objects that it passes. */
#include "objects.h"

bool visits_plain_pointers;

/* The last header in REGION at or before ADDRESS that has its start bit, or null. */
static char *previous_start(const struct region *region, const char *address) {
  const struct bitmap_words *first = bitmap_at(begin_of(region));
  const struct bitmap_words *place = bitmap_at(address);
  uintptr_t bits = place->starts & (2 * bit_at(address) - 1);
  while (!bits && place > first)
    bits = (--place)->starts;
  if (!bits)
    return NULL;
  size_t highest = WORD_BITS - 1 - (size_t)__builtin_clzl(bits);
  return heap.begin + (size_t)(place - heap.bitmap) * BYTES_PER_BITMAP_WORD + 8 * highest;
}

char *next_start(const struct region *region, const char *address) {
  if (address >= end_of(region))
    return end_of(region);
  const struct bitmap_words *last = bitmap_at(end_of(region) - 1);
  const struct bitmap_words *place = bitmap_at(address);
  uintptr_t bits = place->starts & -bit_at(address);
  while (!bits && place < last)
    bits = (++place)->starts;
  if (!bits)
    return end_of(region);
  return heap.begin + (size_t)(place - heap.bitmap) * BYTES_PER_BITMAP_WORD +
         8 * (size_t)__builtin_ctzl(bits);
}

/* From HEADER, goes along a row of young objects to the one that ADDRESS lies in, or gives null. */
static char *walk_to(char *header, const char *address) {
  for (size_t size; (size = size_in(*(word *)header)); header += size) {
    note_start(header);
    if ((size_t)(address - header) < size)
      return header + HEADER_SIZE;
  }
  return NULL;
}

char *find_object(const char *address) {
  if ((uintptr_t)address - (uintptr_t)heap.begin >= heap.touched_count << heap.region_shift)
    return NULL;
  const struct region *region = home_of(address);
  enum region_state state = state_of(region);
  if (state < OLD || address >= region->top)
    return NULL;
  char *header = region->head ? first_header_of(region) : previous_start(region, address);
  if (!header || address < header)
    return NULL;
  if (!region->has_old_cards)
    return walk_to(header, address);
  char *object = header + HEADER_SIZE;
  bool is_dead = state == SNAPSHOT && heap.marks_are_final && !is_marked(object);
  return address < end_of_object(object) && !is_dead ? object : NULL;
}

void note_all_starts(const struct region *region) {
  const char *top = region->top;
  for (char *header = begin_of(region); (header = next_start(region, header)) < end_of(region);) {
    bitmap_at(header)->starts &= ~bit_at(header); /* it may be a buffer that was never used */
    for (; header < top && *(word *)header; header += size_in(*(word *)header))
      note_start(header);
  }
}
