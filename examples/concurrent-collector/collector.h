/* SPDX-License-Identifier: MIT */
/* What the collector's files share. Nothing here is annotated, so their stores get no barrier. */
#ifndef COLLECTOR_H
#define COLLECTOR_H

#include "gc.h"

/* safepoints.c. The refiner and the marker enter and leave as mutators do, so a pause has the heap
   and all of the collector's data to itself. */

/* False if another thread was first; its pause is then over. */
bool begin_pause(void);
void end_pause(void);

/* heap.c */

enum region_kind { FREE, YOUNG, OLD, REGION_KINDS };

struct region {
  _Atomic enum region_kind kind;
  bool has_marked_object;
};

struct heap {
  char *begin;
  size_t region_size, region_count;
  struct region *regions;
  size_t regions_of_kind[REGION_KINDS];
  /* A bit for each word of the old regions: is it a reference? With it a card can be scanned
     without knowing where its objects begin. */
  unsigned char *slot_map;
  size_t slot_map_size;
};
extern struct heap heap;

typedef void slot_visitor(void **slot, void *data);

_Noreturn void fail(const char *message);
void require(int error);
void *allocate_zeros(size_t count, size_t size);

void create_heap(size_t region_count);
char *take_region(enum region_kind kind);
void free_region(struct region *region);
void add_to_slot_map(unsigned char *map, struct gc_header *object);
void visit_card_slots(char *card, slot_visitor *visit, void *data);

static inline struct region *region_of(const void *address) {
  return &heap.regions[(size_t)((const char *)address - heap.begin) / heap.region_size];
}

/* FREE for NULL, and for a static object. */
static inline enum region_kind kind_at(const void *address) {
  size_t region = ((uintptr_t)address - (uintptr_t)heap.begin) / heap.region_size;
  return region < heap.region_count ? heap.regions[region].kind : FREE;
}

static inline void **slots_of(struct gc_header *object) {
  return (void **)(object + 1);
}

/* The slot's real type is the program's, and a mutator may be storing to it. */
static inline struct gc_header *load_slot(void **slot) {
  typedef void *__attribute__((may_alias)) any_pointer;
  return __atomic_load_n((any_pointer *)slot, __ATOMIC_RELAXED);
}

/* Objects that are still to be scanned, or cards. */
struct stack {
  void **items;
  size_t length, capacity;
};
void push(struct stack *stack, void *item);

/* refiner.c */

void start_refiner(void);
void stop_refiner(void);

/* In a pause. Covers every old slot that refers to a young object, and then forgets them. */
void visit_remembered_slots(slot_visitor *visit);

/* evacuation.c */

/* In a pause. Leaves no young object. */
void evacuate(void);

/* In a pause. Evacuation stops filling this region, if it was. */
void stop_promoting_into(const struct region *region);

/* marker.c. All but the first two are for pauses. */

void start_marker(void);
void stop_marker(void);
bool is_marking(void);
bool marker_is_idle(void);
void begin_marking(void);
void take_overwritten_values(void);
void set_mark(struct gc_header *object);
void finish_marking(void);

/* gc.c */

extern struct gc_counts counts;

/* In a pause. */
void visit_roots(slot_visitor *visit);

#endif
