/* SPDX-License-Identifier: MIT */
/* Regions, and the map of reference slots. */
#include "collector.h"

#include <stdio.h>
#include <stdlib.h>

struct heap heap;

_Noreturn void fail(const char *message) {
  fprintf(stderr, "gc: %s\n", message);
  exit(EXIT_FAILURE);
}

void require(int error) {
  if (error)
    fail(strerror(error));
}

static void *or_fail(void *memory) {
  if (!memory)
    fail("out of memory");
  return memory;
}

void *allocate_zeros(size_t count, size_t size) {
  return or_fail(calloc(count, size));
}

void push(struct stack *stack, void *item) {
  if (stack->length == stack->capacity) {
    stack->capacity = 2 * stack->capacity + 1024;
    stack->items = or_fail(realloc(stack->items, stack->capacity * sizeof item));
  }
  stack->items[stack->length++] = item;
}

void create_heap(size_t region_count) {
  heap.region_size = g1wb_region_size();
  heap.regions_of_kind[FREE] = heap.region_count = region_count;
  size_t size = region_count * heap.region_size;
  heap.begin = or_fail(aligned_alloc(heap.region_size, size));
  heap.regions = allocate_zeros(region_count, sizeof *heap.regions);
  heap.slot_map_size = size / sizeof(void *) / 8;
  heap.slot_map = allocate_zeros(heap.slot_map_size, 1);
  require(g1wb_init(&(struct g1wb_config){.heap = heap.begin, .heap_size = size}));
}

static char *begin_of(const struct region *region) {
  return heap.begin + (size_t)(region - heap.regions) * heap.region_size;
}

static void set_region_kind(struct region *region, enum region_kind kind) {
  heap.regions_of_kind[region->kind]--;
  heap.regions_of_kind[kind]++;
  region->kind = kind;
}

char *take_region(enum region_kind kind) {
  if (!heap.regions_of_kind[FREE])
    fail("the heap is full");
  struct region *region = heap.regions;
  while (region->kind != FREE)
    region++;
  set_region_kind(region, kind);
  require((kind == YOUNG ? g1wb_set_young : g1wb_set_old)(begin_of(region), heap.region_size));
  return begin_of(region);
}

void free_region(struct region *region) {
  /* A reference that was missed now leads to nonsense, and not to a plausible old copy. */
  memset(begin_of(region), 0xdb, heap.region_size);
  set_region_kind(region, FREE);
}

static size_t word_number(const void *address) {
  return (size_t)((const char *)address - heap.begin) / sizeof(void *);
}

void add_to_slot_map(unsigned char *map, struct gc_header *object) {
  for (size_t word = word_number(slots_of(object)), i = 0; i < object->references; i++, word++)
    map[word / 8] |= (unsigned char)(1U << word % 8);
}

void visit_card_slots(char *card, slot_visitor *visit, void *data) {
  void **end = (void **)(card + g1wb_card_size());
  for (void **slot = (void **)card; slot < end; slot++)
    if (heap.slot_map[word_number(slot) / 8] >> word_number(slot) % 8 & 1)
      visit(slot, data);
}
