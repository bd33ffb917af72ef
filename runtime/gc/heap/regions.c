/* SPDX-License-Identifier: MIT */
/* Reserves the heap, hands out regions from its low end, and gives back memory at its high end. */
#include "regions.h"

#include "gc/common/crew.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct heap heap;

/* Half of a region is the most that a large object can waste. */
enum { LARGEST_REGION = 256 << 10 };

/* No region before this one is free. */
static size_t first_free;

/* A call of madvise for this much takes a fraction of a millisecond. It spans two huge pages at
   most. */
enum { GIVE_BACK_BYTES = 2 << 20 };

/* Tools are told of the regions in use, and of up to this much more. That cuts the mapping in two,
   so the cut keeps well ahead: no huge page can span it. */
enum { EXPOSE_BYTES = 16 << 20 };
static size_t exposed_count;

enum { WORKER_STACKS_SIZE = MOST_WORKERS * WORKER_STACK_LENGTH * sizeof(char *) };

/* Memory is populated at most this far ahead. */
enum { MOST_BYTES_AHEAD = EXPOSE_BYTES / 2 };
static size_t populated_count;
static bool has_grown;

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14 */
#endif

static char *reservation;
static size_t reservation_size;

/* Gives the next SIZE bytes of the reservation. */
static void *carve(char **next, size_t size) {
  *next += size;
  return *next - size;
}

static size_t pile_size_for(size_t size) {
  return size / GRANULE * sizeof(char *);
}

size_t chosen_region_size(void) {
  return MIN(g1wb_region_size(), LARGEST_REGION);
}

/* With the unused region. The card table covers whole regions of the barrier's. */
static size_t whole_size_for(size_t size) {
  size_t own = chosen_region_size();
  size = (size / own + UNUSED_REGIONS) * own;
  return size + -size % g1wb_region_size();
}

size_t reservation_size_for(size_t size) {
  if (size > SIZE_MAX / 5 * 2 - g1wb_region_size())
    return SIZE_MAX;
  size = whole_size_for(size);
  size_t tables = size / BLOCK_SIZE * (sizeof *heap.blocks + sizeof *heap.moves) +
                  size / chosen_region_size() * (sizeof *heap.regions + sizeof *heap.flags) +
                  (size >> G1WB_SHEET_SHIFT) * CARD_STATES + WORKER_STACKS_SIZE;
  /* The slack is for the alignment, and keeps the inline allocator's `top + size` from wrapping. */
  size_t slack = g1wb_region_size() + 2 * G1WB_GC_YOUNG_SIZE_;
  return size + tables + 2 * pile_size_for(size) + slack;
}

/* Not at its beginning, which is all that a small heap uses. */
static void allow_huge_pages_in_table(void *table, size_t size) {
  size_t page = huge_page_size(), first = page / 2 + -((uintptr_t)table + page / 2) % page;
  if (first + page <= size)
    allow_huge_pages((char *)table + first, (size - first) / page * page, true);
}

int create_heap(size_t size) {
  reservation_size = reservation_size_for(size);
  if (reservation_size == SIZE_MAX || !(reservation = reserve(reservation_size)))
    return ENOMEM;

  size_t region_size = chosen_region_size(), count = size / region_size + UNUSED_REGIONS;
  char *next = reservation + -(uintptr_t)reservation % g1wb_region_size();
  /* To the barrier's runtime all regions stay young, so it leaves their cards to cards.h. */
  int error = g1wb_init(
      &(struct g1wb_config){.heap = next, .heap_size = whole_size_for(size), .starts_young = 1});
  if (error) {
    munmap(reservation, reservation_size);
    return error;
  }
  heap.begin = carve(&next, whole_size_for(size));
  size = count * region_size;
  heap.blocks = carve(&next, size / BLOCK_SIZE * sizeof *heap.blocks);
  heap.moves = carve(&next, size / BLOCK_SIZE * sizeof *heap.moves);
  heap.young_pile = carve(&next, pile_size_for(size));
  heap.old_pile = carve(&next, pile_size_for(size));
  heap.worker_stacks = carve(&next, WORKER_STACKS_SIZE);
  heap.regions = carve(&next, count * sizeof *heap.regions);
  for (size_t i = 0; i < CARD_STATES; i++)
    heap.sheets[i] = carve(&next, size >> G1WB_SHEET_SHIFT);
  heap.flags = (uint8_t *)next; /* with one more, for every address outside */
  heap.region_shift = (unsigned)__builtin_ctzl(region_size);
  heap.region_size = region_size;
  heap.region_count = count;
  heap.touched_count = first_free = UNUSED_REGIONS;
  heap.size = size;
  /* Huge pages save most of the page faults of a growing heap, and misses of the TLB. */
  allow_huge_pages(heap.begin, size, true);
  allow_huge_pages_in_table(heap.blocks, size / BLOCK_SIZE * sizeof *heap.blocks);
  allow_huge_pages_in_table(g1wb_card_table.cards, size / g1wb_card_size());
  return 0;
}

void destroy_heap(void) {
  g1wb_shutdown();
  munmap(reservation, reservation_size);
  heap = (struct heap){0};
}

struct region *find_free_regions(size_t count) {
  const uint8_t *end = heap.flags + heap.region_count;
  const uint8_t *run = memchr(heap.flags + first_free, 0, heap.region_count - first_free);
  first_free = (size_t)((run ? run : end) - heap.flags);
  while (run && count <= (size_t)(end - run)) {
    size_t length = 1;
    while (length < count && !run[length])
      length++;
    if (length == count)
      return heap.regions + (run - heap.flags);
    run = memchr(run + length, 0, (size_t)(end - run) - length);
  }
  return NULL;
}

static void expose_regions_up_to(size_t end) {
  if (exposed_count >= MIN(end + regions_for(EXPOSE_BYTES / 2), heap.region_count))
    return;
  size_t count = MIN(end + regions_for(EXPOSE_BYTES), heap.region_count);
  expose_to_tools(heap.begin, exposed_count << heap.region_shift, count << heap.region_shift);
  exposed_count = count;
}

/* In time the kernel fills any huge page that is resident in part, and would so undo
   give_memory_back. This forbids that where such a page holds REGION. */
static void review_huge_page(const struct region *region, bool may_forbid) {
  size_t size = huge_page_size(), before = (uintptr_t)begin_of(region) % size;
  size_t first = index_of(region) - MIN(index_of(region), before >> heap.region_shift);
  size_t end = MIN(index_of(region) + regions_for(size - before), heap.region_count), resident = 0;
  for (size_t i = first; i < end; i++)
    resident += heap.regions[i].is_resident;
  bool allows = resident == 0 || resident == end - first;
  if (allows || may_forbid)
    allow_huge_pages(begin_of(heap.regions + first), (end - first) << heap.region_shift, allows);
}

void open_region(struct region *region) {
  bool was_touched = index_of(region) < heap.touched_count, was_resident = region->is_resident;
  if (!was_resident)
    begin_stall("new memory");
  heap.used_count++;
  heap.resident_count += !was_resident;
  heap.touched_count = MAX(heap.touched_count, index_of(region) + 1);
  has_grown |= !was_touched;
  expose_regions_up_to(heap.touched_count);
  *region = (struct region){.longest_hole = SIZE_MAX, .is_resident = true};
  *flags_of(region) = IN_USE;
  if (was_touched && !was_resident)
    review_huge_page(region, false);
}

void open_large_regions(struct region *first, size_t size) {
  for (struct region *region = first; region < first + regions_for(GRANULE + size); region++) {
    open_region(region);
    region->head = first;
    *flags_of(region) |= IS_LARGE;
  }
  first->large_size = size;
}

void release_region(struct region *region) {
  size_t count = length_of(region);
  set_old_bytes(region, 0);
  if (region->head)
    *block_of(first_granule_of(region)) = (struct block){0};
  for (size_t i = 0; i < count; i++)
    region[i] = (struct region){.is_resident = true};
  memset(flags_of(region), 0, count);
  heap.used_count -= count;
  first_free = MIN(first_free, index_of(region));
}

void set_old_bytes(struct region *region, size_t bytes) {
  heap.old_bytes += bytes - region->old_bytes;
  region->old_bytes = bytes;
}

/* Gives back the whole pages from BEGIN to END, which then read as zeros. */
static void discard(const void *begin, const void *end) {
  uintptr_t page = (uintptr_t)getpagesize();
  uintptr_t first = ((uintptr_t)begin + page - 1) & -page;
  if (first + page <= (uintptr_t)end)
    madvise((void *)first, ((uintptr_t)end & -page) - first, MADV_DONTNEED);
}

bool is_new_memory_due(size_t expected_growth) {
  size_t ahead = MIN(expected_growth / 2, MOST_BYTES_AHEAD);
  size_t wanted = heap.touched_count + regions_for(MAX(ahead, GIVE_BACK_BYTES / 2));
  return has_grown = has_grown && populated_count < MIN(wanted, heap.region_count);
}

bool claim_new_memory(size_t expected_growth, struct stretch *stretch) {
  if (!is_new_memory_due(expected_growth))
    return false;
  stretch->first = MAX(populated_count, heap.touched_count);
  size_t before = (uintptr_t)begin_of(heap.regions + stretch->first) % GIVE_BACK_BYTES;
  populated_count = stretch->end =
      MIN(stretch->first + regions_for(GIVE_BACK_BYTES - before), heap.region_count);
  expose_regions_up_to(populated_count); /* later, that would wait for the kernel to finish */
  return true;
}

static void populate_bytes(const void *begin, const void *end) {
  uintptr_t first = (uintptr_t)begin & -(uintptr_t)getpagesize();
  madvise((void *)first, (uintptr_t)end - first, MADV_POPULATE_WRITE);
}

void populate(struct stretch stretch) {
  char *begin = begin_of(heap.regions + stretch.first), *end = begin_of(heap.regions + stretch.end);
  populate_bytes(begin, end);
  populate_bytes(block_of(granule_at(begin)), block_of(granule_at(end)));
  populate_bytes(g1wb_card_table.cards + (size_t)(begin - heap.begin) / g1wb_card_size(),
                 g1wb_card_table.cards + (size_t)(end - heap.begin) / g1wb_card_size());
}

void give_tables_back(void) {
  if (heap.touched_count > regions_for(8 * (size_t)GIVE_BACK_BYTES)) /* else they hold little */
    discard(heap.moves, heap.worker_stacks);
}

static bool is_spare(size_t index) {
  return !heap.flags[index] && heap.regions[index].is_resident;
}

bool give_memory_back(size_t kept_bytes) {
  /* Where a page is bigger than a region, madvise would clear the neighbours too. */
  if (heap.resident_count <= heap.used_count + regions_for(kept_bytes) ||
      heap.region_size < (size_t)getpagesize())
    return false;
  if (populated_count > heap.touched_count)
    discard(begin_of(heap.regions + heap.touched_count), begin_of(heap.regions + populated_count));
  populated_count = 0;
  has_grown = false;
  size_t end = heap.touched_count;
  while (!is_spare(end - 1))
    end--;
  size_t first = end - 1;
  while (first && end - first < regions_for(GIVE_BACK_BYTES) && is_spare(first - 1))
    first--;
  /* It fails for memory that the program has locked. */
  if (madvise(begin_of(heap.regions + first), (end - first) << heap.region_shift, MADV_DONTNEED))
    return false;
  discard(heap.blocks + (first << heap.region_shift) / BLOCK_SIZE,
          heap.blocks + (end << heap.region_shift) / BLOCK_SIZE);
  for (size_t i = first; i < end; i++)
    heap.regions[i].is_resident = false;
  heap.resident_count -= end - first;
  review_huge_page(heap.regions + first, true);
  review_huge_page(heap.regions + end - 1, true);
  return true;
}
