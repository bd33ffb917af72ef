/* SPDX-License-Identifier: MIT */
/* A minor collection copies the live young objects into old regions. When those fill up, a full
   collection copies everything that is live. Both are Cheney's algorithm.

   Nothing here is annotated, so the collector's own stores get no barrier. They need none: after a
   collection there is no young object to point at. */
#include "gc.h"

#include <stdio.h>
#include <stdlib.h>

enum region_kind { FREE, YOUNG, OLD, CONDEMNED };

struct region {
  enum region_kind kind;
  char *top;           /* where its objects end */
  struct region *next; /* the old region that was opened after it */
};

struct moved_object {
  struct gc_header header;
  void *copy;
};

char *gc_free, *gc_limit;
struct gc_root *gc_roots;
struct gc_counts gc_counts;

static struct gc_options options;
static char *heap;
static size_t region_size, region_count;
static struct region *regions;
static struct region *allocating, *promoting;
static size_t young_regions, old_regions, old_regions_allowed;

/* A flag for each word of the old regions: is it a reference? With it a card can be scanned without
   knowing where its objects begin. */
static unsigned char *slot_map;

_Noreturn static void fail(const char *message) {
  fprintf(stderr, "gc: %s\n", message);
  exit(EXIT_FAILURE);
}

static char *begin_of(const struct region *region) {
  return heap + (size_t)(region - regions) * region_size;
}

static size_t word_number(const void *address) {
  return (size_t)((const char *)address - heap) / sizeof(void *);
}

static void **slots_of(struct gc_header *object) {
  return (void **)(object + 1);
}

static struct region *take_region(enum region_kind kind) {
  struct region *region = regions;
  while (region->kind != FREE)
    if (++region == regions + region_count)
      fail("the heap is full");
  *region = (struct region){.kind = kind, .top = begin_of(region)};
  if (kind == YOUNG) {
    g1wb_set_young(region->top, region_size);
    young_regions++;
  } else {
    g1wb_set_old(region->top, region_size);
    memset(slot_map + word_number(region->top) / 8, 0, region_size / sizeof(void *) / 8);
    old_regions++;
  }
  return region;
}

static struct gc_header *promote(const struct gc_header *object) {
  if (object->size > (size_t)(begin_of(promoting) + region_size - promoting->top))
    promoting = promoting->next = take_region(OLD);
  struct gc_header *copy = memcpy(promoting->top, object, object->size);
  promoting->top += object->size;
  for (size_t word = word_number(slots_of(copy)), i = 0; i < copy->references; i++, word++)
    slot_map[word / 8] |= (unsigned char)(1U << word % 8);
  return copy;
}

/* Moves the object that a slot refers to, if it is condemned, and updates the slot. */
static void forward(void **slot, void *unused) {
  (void)unused;
  struct moved_object *object;
  memcpy(&object, slot, sizeof(void *)); /* the slot's real type is the program's */
  size_t region = ((uintptr_t)object - (uintptr_t)heap) / region_size;
  if (region >= region_count || regions[region].kind != CONDEMNED)
    return; /* NULL and static objects are outside the heap */
  if (object->header.size) {
    object->copy = promote(&object->header);
    object->header.size = 0;
  }
  memcpy(slot, &object->copy, sizeof(void *));
}

static void scan_card(void *begin, void *end, void *unused) {
  for (void **slot = begin; slot < (void **)end; slot++)
    if (slot_map[word_number(slot) / 8] >> word_number(slot) % 8 & 1)
      forward(slot, unused);
}

/* The copies are the work list: scanning one may append more. */
static void scan_copies(const struct region *region, char *next) {
  while (next < region->top || region->next) {
    if (next == region->top) {
      region = region->next;
      next = begin_of(region);
      continue;
    }
    struct gc_header *object = (struct gc_header *)next;
    for (size_t i = 0; i < object->references; i++)
      forward(&slots_of(object)[i], NULL);
    next += object->size;
  }
}

static void condemn(bool full) {
  for (struct region *region = regions; region < regions + region_count; region++)
    if (region->kind == YOUNG || (full && region->kind == OLD))
      region->kind = CONDEMNED;
  young_regions = 0;
  if (full) {
    old_regions = 0;
    promoting = take_region(OLD);
  }
}

static void free_condemned(void) {
  for (struct region *region = regions; region < regions + region_count; region++)
    if (region->kind == CONDEMNED) {
      /* A reference that was missed now leads to nonsense, and not to a plausible old copy. */
      memset(begin_of(region), 0xdb, (size_t)(region->top - begin_of(region)));
      region->kind = FREE;
    }
}

static void close_allocation_region(void) {
  if (allocating)
    allocating->top = gc_free;
  allocating = NULL;
  gc_free = gc_limit = heap;
}

__attribute__((noinline)) void gc_collect(bool full) {
  full = full || options.only_full || old_regions > old_regions_allowed;
  close_allocation_region();
  condemn(full);
  struct region *first = promoting;
  char *first_copy = promoting->top;

  for (const struct gc_root *root = gc_roots; root; root = root->next)
    forward(root->variable, NULL);
  g1wb_visit_roots(forward, NULL); /* references that a forced return is carrying */
  gc_counts.cards += g1wb_drain(full ? NULL : scan_card, NULL);
  scan_copies(first, first_copy);

  free_condemned();
  if (full) /* let the old generation double, but leave room to copy it */
    old_regions_allowed =
        2 * old_regions + 1 < region_count / 3 ? 2 * old_regions + 1 : region_count / 3;
  ++*(full ? &gc_counts.full : &gc_counts.minor);
}

void *gc_allocate_slowly(size_t size) {
  if (size > region_size)
    fail("an object is larger than a region");
  close_allocation_region();
  if (options.at_every_allocation || young_regions * region_size >= options.nursery_size)
    gc_collect(false);
  allocating = take_region(YOUNG);
  char *object = begin_of(allocating);
  gc_free = object + size;
  gc_limit = options.at_every_allocation ? gc_free : object + region_size;
  return object;
}

void gc_init(struct gc_options chosen) {
  options = chosen;
  region_size = g1wb_region_size();
  region_count = options.heap_size / region_size;
  size_t heap_size = region_count * region_size;
  gc_free = gc_limit = heap = aligned_alloc(region_size, heap_size);
  regions = calloc(region_count, sizeof *regions);
  slot_map = calloc(heap_size / sizeof(void *) / 8, 1);
  if (!heap || !regions || !slot_map)
    fail("out of memory");
  int error = g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = heap_size});
  if (error)
    fail(strerror(error));
  promoting = take_region(OLD);
  old_regions_allowed = 4;
}
