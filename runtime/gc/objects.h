/* SPDX-License-Identifier: MIT */
/* An object's hidden header, its slots, and how to find the object that an address lies in. */
#ifndef G1WB_GC_OBJECTS_H
#define G1WB_GC_OBJECTS_H

#include "regions.h"

/* The program has its own types for slots. */
typedef uintptr_t __attribute__((may_alias)) word;

/* A header is the object's size, with HEADER_SIZE, plus its kind. A zero ends a row of objects.
   During an evacuation it may also have STAYS set, or be the address of the copy plus FORWARDED.
   WEAKLY_HELD is set from g1wb_gc_weak_new until a collection clears the object's handles. */
enum {
  TRACED = G1WB_GC_TRACED_,
  SLOTS = G1WB_GC_SLOTS_,
  BYTES = G1WB_GC_BYTES_,
  KIND_BITS = 3,
  STAYS = 4,
  FORWARDED = 4, /* with no kind */
  WEAKLY_HELD = 8,
  HEADER_SIZE = G1WB_GC_HEADER_SIZE_
};

/* Objects are aligned as malloc's memory is, so a region's first header comes after a gap. */
enum { ALIGNMENT = G1WB_GC_TOTAL_SIZE_(1), LEADING_GAP = ALIGNMENT - HEADER_SIZE };
_Static_assert(ALIGNMENT % _Alignof(max_align_t) == 0, "an object may have any type");

static inline char *first_header_of(const struct region *region) {
  return begin_of(region) + LEADING_GAP;
}

/* SIZE includes the header. */
static inline size_t regions_for_object(size_t size) {
  return regions_for(LEADING_GAP + size);
}

static inline word *header_of(const char *object) {
  return (word *)(object - HEADER_SIZE);
}

static inline size_t size_in(word header) {
  return header & -(word)ALIGNMENT;
}

static inline unsigned kind_of(const char *object) {
  return *header_of(object) & KIND_BITS;
}

static inline char *end_of_object(const char *object) {
  return (char *)header_of(object) + size_in(*header_of(object));
}

static inline void note_start(const void *header) {
  bitmap_at(header)->starts |= bit_at(header);
}

static inline bool is_marked(const char *object) {
  return bitmap_at(header_of(object))->marks & bit_at(header_of(object));
}

static inline void set_mark(const char *object) {
  bitmap_at(header_of(object))->marks |= bit_at(header_of(object));
}

/* Set while slots are visited that have no tag, whatever the program's own slots have. */
extern INTERNAL bool visits_plain_pointers;

/* For a slot's VALUE whose offset_in_heap, OFFSET, is in the heap: whether it is no mere number. */
static inline bool is_reference(word value, size_t offset) {
  bool is_plain = value == (word)heap.begin + offset;
  return !config.is_reference || (is_plain && visits_plain_pointers) ? is_plain
                                                                     : config.is_reference(value);
}

static inline void visit_slots(char *object, g1wb_gc_visitor *visit, void *data) {
  if (kind_of(object) == TRACED)
    config.trace(object, visit, data);
  else if (kind_of(object) == SLOTS)
    for (void **slot = (void **)object, **end = (void **)end_of_object(object); slot < end; slot++)
      visit(slot, data);
}

/* The object whose header or bytes ADDRESS lies in, or null. Any address will do. An object that
   marking has found dead does not count, since its slots may dangle. */
char *find_object(const char *address);

/* The first header in REGION at or after ADDRESS that has its start bit, or the region's end. */
char *next_start(const struct region *region, const char *address);

/* Gives each object in a young region its start bit, as FOR_EACH_OBJECT needs. */
void note_all_starts(const struct region *region);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define FOR_EACH_OBJECT(object, region)                                                            \
  for (char *object = next_start(region, begin_of(region)) + HEADER_SIZE;                          \
       (object) < end_of(region); (object) = next_start(region, object) + HEADER_SIZE)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
