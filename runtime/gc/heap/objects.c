/* SPDX-License-Identifier: MIT */
/* The inline allocator sets no bit, so in a row of young objects only the first has a start bit. A
   search goes on from there by the headers, and gives bits to the objects that it passes. */
#include "objects.h"

/* Its thread may be setting one in the same word, without the lock. */
__attribute__((no_sanitize("thread"))) static inline word starts_of(const struct block *block) {
  return __atomic_load_n(&block->starts, __ATOMIC_ACQUIRE);
}

static void add_starts(struct block *block, word bits) {
  __atomic_fetch_or(&block->starts, bits, __ATOMIC_RELAXED);
}

uint32_t identity_of(char *object) {
  static _Atomic uint32_t latest;
  while (!known_identity_of(object)) {
    header before = __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
    if (!(before >> IDENTITY_SHIFT))
      __atomic_compare_exchange_n(header_of(object), &before,
                                  before | (header)++latest << IDENTITY_SHIFT, false,
                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
  return known_identity_of(object);
}

size_t previous_start(size_t granule) {
  const struct block *first = block_of(first_granule_of(region_of(granule)));
  const struct block *block = block_of(granule);
  word bits = starts_of(block) & (2 * bit_of(granule) - 1);
  while (!bits && block > first)
    bits = starts_of(--block);
  return bits ? (size_t)(block - heap.blocks) * WORD_BITS + highest_bit(bits) : 0;
}

size_t next_start(size_t granule, size_t end) {
  for (; granule < end; granule = next_block(granule)) {
    word bits = starts_of(block_of(granule)) >> granule % WORD_BITS;
    if (bits)
      return MIN(granule + lowest_bit(bits), end);
  }
  return end;
}

/* Goes along a row from START, up to the object that has GRANULE or to the row's end, and returns
   where it stopped. *LAST is the last object that it passed, or 0. */
__attribute__((no_sanitize("thread"))) static inline size_t walk_row(size_t start, size_t granule,
                                                                     size_t *last) {
  size_t end = MIN(end_granule_of(region_of(start - 1)) - 1, granule) + 1, previous = 0, size = 1;
  while (start < end && size) {
    struct block *block = block_of(start);
    word young = peek(&block->young), passed = 0;
    for (size_t block_end = MIN(next_block(start), end); start < block_end; start += size) {
      size_t own = young & bit_of(start) ? small_size_of(address_of(start)) / GRANULE : 0;
      /* A branch, so that the processor can go on with the size before, and need not wait. */
      size_t difference = own - size;
      __asm__("" : "+r"(difference));
      if (__builtin_expect(difference != 0, false)) {
        __asm__ volatile("");
        if (!(size = own))
          break;
      }
      passed |= bit_of(start);
      previous = start;
    }
    if (passed)
      add_starts(block, passed);
  }
  *last = previous;
  return start;
}

static size_t find_large_start(const struct region *head, size_t granule) {
  size_t start = first_granule_of(head);
  return granule - start < peek(&head->large_size) / GRANULE && starts_of(block_of(start)) ? start
                                                                                           : 0;
}

__attribute__((no_sanitize("thread"))) size_t find_old_start(size_t granule) {
  const struct region *head = (struct region *)peek((const word *)&region_of(granule)->head);
  if (!head)
    return peek(&block_of(granule)->old) & bit_of(granule) ? previous_start(granule) : 0;
  size_t start = find_large_start(head, granule);
  /* One that begins as old has got its header and its mark before this bit. */
  return start && __atomic_load_n(&block_of(start)->old, __ATOMIC_ACQUIRE) ? start : 0;
}

size_t find_start(size_t granule) {
  const struct region *region = region_of(granule);
  if (region->head)
    return find_large_start(region->head, granule);
  if (free_bits(block_of(granule)) & bit_of(granule))
    return 0;
  size_t start = previous_start(granule), last;
  if (!start || !(peek(&block_of(granule)->young) & bit_of(granule)))
    return start;
  size_t end = start + small_size_of(address_of(start)) / GRANULE;
  if (granule < end)
    return start;
  return walk_row(end, granule, &last) > granule ? last : 0;
}

char *find_object(const void *value) {
  size_t offset = offset_in_heap((word)value);
  if (offset >= heap.size || !heap.flags[offset >> heap.region_shift])
    return NULL;
  size_t start = find_start(offset / GRANULE);
  char *object = start ? address_of(start) : NULL;
  return object && region_of(start)->needs_sweep && is_old(object) && !is_marked(object) ? NULL
                                                                                         : object;
}

void trim_young(const struct region *region) {
  if (region->head)
    return;
  size_t end = end_granule_of(region), last;
  for (size_t granule = first_granule_of(region); granule < end;) {
    const struct block *block = block_of(granule);
    word young = block->young >> granule % WORD_BITS;
    if (!young) {
      granule = next_block(granule);
      continue;
    }
    granule += lowest_bit(young);
    if (block->starts & bit_of(granule))
      granule = walk_row(granule, SIZE_MAX, &last);
    if (granule < end && block_of(granule)->young & bit_of(granule)) {
      size_t next = next_start(granule + 1, end);
      block_of(granule)->starts &= ~bit_of(granule);
      CLEAR_BITS(young, granule, next);
      granule = next;
    }
  }
}
