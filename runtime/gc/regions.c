/* SPDX-License-Identifier: MIT */
/* Reserves the heap, hands out regions from its low end, and gives back memory at its high end. */
#include "regions.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct heap heap;

/* No region before this one is free. */
static size_t first_free;

/* A call of madvise for this much takes a fraction of a millisecond. It spans two huge pages at
   most. */
enum { GIVE_BACK_BYTES = 2 << 20 };

/* Tools are told of the regions in use, and of up to this much more. That cuts the mapping in two,
   so the cut keeps well ahead: no huge page can span it. */
enum { EXPOSE_BYTES = 16 << 20 };
static size_t exposed_count;

static char *reservation;
static size_t reservation_size;

/* Gives the next SIZE bytes of the reservation. */
static void *carve(char **next, size_t size) {
  *next += size;
  return *next - size;
}

static size_t bitmap_size_for(size_t size) {
  return size / BYTES_PER_BITMAP_WORD * sizeof *heap.bitmap;
}

static size_t stack_size_for(size_t size) {
  return size / 16 * sizeof(char *); /* no object has fewer than 16 bytes */
}

size_t reservation_size_for(size_t size) {
  size_t region_size = g1wb_region_size(), count = size / region_size + UNUSED_REGIONS;
  size_t per_region = region_size + 2 * stack_size_for(region_size) + bitmap_size_for(region_size) +
                      sizeof *heap.regions + sizeof *heap.candidates + sizeof *heap.states;
  /* The slack is for the alignment, and keeps the inline allocator's `top + size` from wrapping. */
  size_t slack = region_size + 2 * G1WB_GC_YOUNG_SIZE_;
  return count > (SIZE_MAX - slack) / per_region ? SIZE_MAX : count * per_region + slack;
}

int create_heap(size_t size) {
  reservation_size = reservation_size_for(size);
  if (reservation_size == SIZE_MAX || !(reservation = reserve(reservation_size)))
    return ENOMEM;

  size_t region_size = g1wb_region_size(), count = size / region_size + UNUSED_REGIONS;
  size = count * region_size;
  char *next = reservation + -(uintptr_t)reservation % region_size;
  int error = g1wb_init(&(struct g1wb_config){.heap = next, .heap_size = size, .starts_young = 1});
  if (error) {
    munmap(reservation, reservation_size);
    return error;
  }
  heap = (struct heap){.size = size,
                       .region_shift = (unsigned)__builtin_ctzl(region_size),
                       .region_size = region_size,
                       .card_size = g1wb_card_size(),
                       .region_count = count};
  heap.begin = carve(&next, size);
  heap.bitmap = carve(&next, bitmap_size_for(size));
  heap.evacuation_stack = carve(&next, stack_size_for(size));
  heap.marking_stack = carve(&next, stack_size_for(size));
  heap.regions = carve(&next, count * sizeof *heap.regions);
  heap.candidates = carve(&next, count * sizeof *heap.candidates);
  heap.states = (uint8_t *)next; /* with one more, for state_behind */
  heap.states[0] = FENCED;
  heap.touched_count = UNUSED_REGIONS;
  /* Huge pages save most of the page faults of a growing heap, and misses of the TLB. */
  allow_huge_pages(heap.begin, size, true);
  return 0;
}

void destroy_heap(void) {
  g1wb_shutdown();
  munmap(reservation, reservation_size);
  heap = (struct heap){0};
}

/* How many regions it stands for: itself and its tails. */
static size_t length_of(const struct region *region) {
  size_t length = 1;
  while (region->head && index_of(region) + length < heap.touched_count &&
         region[length].head == region)
    length++;
  return length;
}

void set_generation(struct region *region, enum region_state state) {
  set_state(region, state);
  if (region->has_old_cards == (state == OLD))
    return;
  region->has_old_cards = state == OLD;
  (state == OLD ? g1wb_set_old : g1wb_set_young)(begin_of(region), length_of(region)
                                                                       << heap.region_shift);
}

static struct region *find_free_run(size_t count) {
  const uint8_t *end = heap.states + heap.region_count;
  const uint8_t *run = memchr(heap.states + first_free, FREE, heap.region_count - first_free);
  first_free = (size_t)((run ? run : end) - heap.states);
  while (run && count <= (size_t)(end - run)) {
    size_t length = 1;
    while (length < count && run[length] == FREE)
      length++;
    if (length == count)
      return heap.regions + (run - heap.states);
    run = memchr(run + length, FREE, (size_t)(end - run) - length);
  }
  return NULL;
}

static void expose_touched_regions(void) {
  if (exposed_count >= MIN(heap.touched_count + regions_for(EXPOSE_BYTES / 2), heap.region_count))
    return;
  size_t count = MIN(heap.touched_count + regions_for(EXPOSE_BYTES), heap.region_count);
  expose_to_tools(heap.begin, exposed_count << heap.region_shift, count << heap.region_shift);
  expose_to_tools(heap.regions, exposed_count * sizeof *heap.regions, count * sizeof *heap.regions);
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

struct region *take_regions(size_t count, enum region_state state, size_t spare) {
  struct region *first = count + spare <= free_count() ? find_free_run(count) : NULL;
  if (!first)
    return NULL;
  heap.used_count += count;
  const struct region *untouched = heap.regions + heap.touched_count;
  heap.touched_count = MAX(heap.touched_count, index_of(first) + count);
  expose_touched_regions();
  for (struct region *region = first; region < first + count; region++) {
    bool was_resident = region->is_resident;
    heap.resident_count += !was_resident;
    /* A taker that needs zeros clears what lies below `top`. */
    char *top = was_resident ? end_of(region) : begin_of(region);
    *region = (struct region){.top = top, .head = count > 1 ? first : NULL, .is_resident = true};
    set_state(region, TAIL);
    if (!was_resident && region < untouched)
      review_huge_page(region, false);
  }
  set_generation(first, state);
  return first;
}

void release_region(struct region *region) {
  size_t count = length_of(region);
  if (config.debug & G1WB_GC_POISON)
    memset(begin_of(region), POISON, (size_t)(region->top - begin_of(region)));
  memset(bitmap_at(begin_of(region)), 0,
         heap.region_size / BYTES_PER_BITMAP_WORD * sizeof *heap.bitmap);
  clear_addresses(&region->remembered);
  set_generation(region, YOUNG); /* so that cards in the queues are dropped */
  for (size_t i = 0; i < count; i++) {
    region[i].head = NULL;
    set_state(&region[i], FREE);
  }
  heap.used_count -= count;
  first_free = MIN(first_free, index_of(region));
}

void fence_regions(struct region *begin, struct region *end) {
  for (const struct region *region = begin; region < end; region++)
    if (state_of(region) == FREE)
      set_state(region, FENCED);
}

void unfence_regions(struct region *begin, struct region *end) {
  for (const struct region *region = begin; region < end; region++)
    if (state_of(region) == FENCED)
      set_state(region, FREE);
  first_free = MIN(first_free, index_of(begin));
}

/* Gives back the whole pages from BEGIN to END, which then read as zeros. */
static void discard(const void *begin, const void *end) {
  uintptr_t page = (uintptr_t)getpagesize();
  uintptr_t first = ((uintptr_t)begin + page - 1) & -page;
  if (first + page <= (uintptr_t)end)
    madvise((void *)first, ((uintptr_t)end & -page) - first, MADV_DONTNEED);
}

void give_stacks_back(void) {
  if (heap.touched_count > regions_for(8 * (size_t)GIVE_BACK_BYTES)) /* else they hold little */
    discard(heap.evacuation_stack, heap.regions);
}

static bool is_spare(size_t index) {
  return heap.states[index] == FREE && heap.regions[index].is_resident;
}

bool give_memory_back(size_t kept_bytes) {
  /* Where a page is bigger than a region, madvise would clear the neighbours too. */
  if (heap.resident_count <= heap.used_count + regions_for(kept_bytes) ||
      heap.region_size < (size_t)getpagesize())
    return false;
  size_t end = heap.touched_count;
  while (!is_spare(end - 1))
    end--;
  size_t first = end - 1;
  while (first && end - first < regions_for(GIVE_BACK_BYTES) && is_spare(first - 1))
    first--;
  /* It fails for memory that the program has locked. */
  if (madvise(begin_of(heap.regions + first), (end - first) << heap.region_shift, MADV_DONTNEED))
    return false;
  discard(bitmap_at(begin_of(heap.regions + first)), bitmap_at(begin_of(heap.regions + end)));
  for (size_t i = first; i < end; i++)
    heap.regions[i].is_resident = false;
  heap.resident_count -= end - first;
  review_huge_page(heap.regions + first, true);
  review_huge_page(heap.regions + end - 1, true);
  return true;
}
