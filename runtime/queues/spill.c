/* SPDX-License-Identifier: MIT */
/* Keeps spilled values in a bitmap of the heap, or else in a hash set. */
#include "queues/spill.h"

#include "base/lock.h"
#include "cards/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Addresses in the heap go to a bitmap with a bit for each heap byte. It is reserved when marking
   starts, and untouched until needed. */
static uint8_t *spilled;
static size_t spilled_first = SIZE_MAX, spilled_end; /* the bytes of it that may be nonzero */

/* Any other word may be a boxed or compressed reference, or point to an object outside the heap.
   Those go to a hash set, which grows. */
static struct word_set {
  uintptr_t *words; /* 0 is an empty place */
  size_t capacity, count;
} others;

enum { FIRST_CAPACITY = 4096 };

static void *reserve(size_t size) {
  void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return NULL;
  madvise(memory, size, MADV_DONTDUMP); /* the bitmap may be gigabytes of zeros */
  return memory;
}

static void release(struct word_set set) {
  if (set.words)
    munmap(set.words, set.capacity * sizeof *set.words);
}

static void insert(struct word_set *set, uintptr_t word) {
  uint64_t hash = word * UINT64_C(0x9e3779b97f4a7c15);
  size_t place = (size_t)(hash >> (64 - __builtin_ctzl(set->capacity)));
  while (set->words[place] && set->words[place] != word)
    place = (place + 1) & (set->capacity - 1);
  set->count += !set->words[place];
  set->words[place] = word;
}

static void grow(struct word_set *set) {
  struct word_set larger = {.capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY};
  larger.words = reserve(larger.capacity * sizeof *larger.words);
  if (!larger.words) {
    fputs("g1wb: no memory to log an overwritten value; call g1wb_marking_poll more often\n",
          stderr);
    abort();
  }
  for (size_t i = 0; i < set->capacity; i++)
    if (set->words[i])
      insert(&larger, set->words[i]);
  release(*set);
  *set = larger;
}

void g1wb_spill_value(void *value) {
  if (!spilled || !value)
    return;
  if (!g1wb_in_heap((uintptr_t)value)) {
    if (2 * others.count >= others.capacity)
      grow(&others);
    insert(&others, (uintptr_t)value);
    return;
  }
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

/* It makes only one pass, or mutators that keep spilling could keep the caller here for ever. */
static size_t visit_bitmap(g1wb_value_visitor *visit, void *data) {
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

static size_t visit_others(g1wb_value_visitor *visit, void *data) {
  struct word_set taken = others;
  others = (struct word_set){0};
  g1wb_unlock();
  for (size_t i = 0; visit && i < taken.capacity; i++)
    if (taken.words[i])
      visit((void *)taken.words[i], data);
  release(taken);
  g1wb_lock();
  return taken.count;
}

size_t g1wb_spill_visit(g1wb_value_visitor *visit, void *data) {
  size_t count = visit_bitmap(visit, data);
  return count + visit_others(visit, data);
}

int g1wb_spill_open(void) {
  spilled = reserve(g1wb_card_table.heap_size / 8);
  return spilled ? 0 : ENOMEM;
}

void g1wb_spill_close(void) {
  munmap(spilled, g1wb_card_table.heap_size / 8);
  spilled = NULL;
  forget_spilled_range();
  release(others);
  others = (struct word_set){0};
}
