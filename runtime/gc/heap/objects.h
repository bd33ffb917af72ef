/* SPDX-License-Identifier: MIT */
/* An object's hidden header, and how to find the object that an address lies in.

   An object begins at a granule, and its header lies in the one before. So its last granule ends
   with the next object's header, and an address just past an object still counts as inside it. */
#ifndef G1WB_GC_OBJECTS_H
#define G1WB_GC_OBJECTS_H

#include "bits.h"
#include "layouts.h"

/* From the low end: flags, the size with the header, a flag, a layout's number and an identity. A
   zero ends a row of young objects. The marker changes a header without the heap's lock. */
typedef uint64_t __attribute__((may_alias)) header;
enum {
  LARGE = 1,       /* its region has its size */
  STAYS = 2,       /* a library or a coroutine knows its address, so it never moves */
  IS_EXPOSED = 4,  /* see exposed.h */
  WEAKLY_HELD = 8, /* from g1wb_gc_weak_new until a collection clears its handles */
  SIZE_BITS = 0x3fff0,
  IS_AWAITED = 0x40000, /* see waiters.h */
  LAYOUT_SHIFT = G1WB_GC_LAYOUT_SHIFT_,
  IDENTITY_SHIFT = LAYOUT_SHIFT + LAYOUT_BITS,
  HEADER_SIZE = G1WB_GC_HEADER_SIZE_
};
_Static_assert(GRANULE % _Alignof(max_align_t) == 0, "an object may have any type");

static inline header *header_of(const char *object) {
  return (header *)(object - HEADER_SIZE);
}

/* A load of two halves is as good, and on i386 much cheaper than an atomic one. */
static inline header read_header(const char *object) {
#ifdef __SANITIZE_THREAD__
  return __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
#else
  return *header_of(object);
#endif
}

static inline void set_in_header(char *object, header bits) {
  __atomic_fetch_or(header_of(object), bits, __ATOMIC_RELAXED);
}

static inline void clear_in_header(char *object, header bits) {
  __atomic_fetch_and(header_of(object), ~bits, __ATOMIC_RELAXED);
}

static inline unsigned layout_number_of(const char *object) {
  return (unsigned)(read_header(object) >> LAYOUT_SHIFT) % MOST_LAYOUTS;
}

static inline const struct layout *layout_of(const char *object) {
  return layout_numbered(layout_number_of(object));
}

static inline bool has_references(const char *object) {
  return layout_of(object)->only != DATA;
}

/* 0 for a large object. */
static inline size_t small_size_of(const char *object) {
  return (size_t)read_header(object) & SIZE_BITS;
}

static inline size_t size_of(const char *object) {
  return read_header(object) & LARGE ? region_at(object)->large_size : small_size_of(object);
}

/* A number that the object keeps for life. They are given out in turn, so two objects share one
   only after 2^30 others have got theirs. The first gives 0 if it has none yet. */
static inline uint32_t known_identity_of(const char *object) {
  return (uint32_t)(read_header(object) >> IDENTITY_SHIFT);
}
uint32_t identity_of(char *object);

static inline char *end_of_object(const char *object) {
  return (char *)header_of(object) + size_of(object);
}

/* The end of its bits. */
static inline size_t end_granule_of_object(const char *object) {
  return granule_at(object) + MAX(small_size_of(object) / GRANULE, 1);
}

static inline bool is_old(const char *object) {
  return peek(&block_of(granule_at(object))->old) & bit_of(granule_at(object));
}

static inline bool is_marked(const char *object) {
  return peek(&block_of(granule_at(object))->marks) & bit_of(granule_at(object));
}

/* The granule where the object begins that has this one, or 0. Any granule of the heap will do. */
size_t find_start(size_t granule);

/* The same for an old object. It needs no lock. */
size_t find_old_start(size_t granule);

/* The object that a word points into, tags aside, or null. One that marking has found dead does not
   count, since its slots may dangle. */
char *find_object(const void *value);

/* The last granule of the region with a start bit, up to this one; or 0. */
size_t previous_start(size_t granule);

/* The first from GRANULE on, or END. */
size_t next_start(size_t granule, size_t end);

/* The world is stopped. Gives each young object of the region its start bit, and takes the young
   bits from what holds no object. */
void trim_young(const struct region *region);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define FOR_EACH_START(granule, region)                                                            \
  for (size_t granule = first_granule_of(region),                                                  \
              last_ = (region)->head ? (granule) + 1 : end_granule_of(region);                     \
       ((granule) = next_start(granule, last_)) < last_; (granule)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
