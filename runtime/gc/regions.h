/* SPDX-License-Identifier: MIT */
/* The heap: one reservation of equal regions, and the tables beside it. All of this needs the
   heap's lock. An object that is bigger than a region is *large*, and has a run of regions to
   itself. */
#ifndef G1WB_GC_REGIONS_H
#define G1WB_GC_REGIONS_H

#include "address-set.h"
#include "pages.h"

enum region_state {
  FREE,
  TAIL,     /* continues a large object, whose first region has the state that counts */
  FENCED,   /* empty, and set aside for a large object */
  OLD,      /* this and all below hold objects */
  SNAPSHOT, /* old since before this marking began, and not yet swept */

  /* Slots in old regions that refer to one of these are in its remembered set, or on dirty cards.
   */
  CANDIDATE, /* old, and to be evacuated soon */
  YOUNG,
  CONDEMNED /* being evacuated in this pause */
};

struct region {
  char *top;           /* no object lies beyond; for a large object, its end */
  size_t live_bytes;   /* at most; in a SNAPSHOT or CONDEMNED region, what is found so far */
  struct region *head; /* the first region of its large object, or null */
  struct region *next; /* in the nursery, or among the condemned */
  struct address_set remembered;
  struct watch *finalizers, *weak_references, *pins;
  bool has_old_cards; /* as g1wb_set_old leaves them */
  bool is_resident;   /* if not, it reads as zeros */
  bool is_pinned;     /* as the latest full collection found it */
};

/* Both bitmaps have a bit for every 8 bytes, and an object has the bit of its header. */
struct bitmap_words {
  uintptr_t starts; /* in an old region, of every object; in a young one, of some */
  uintptr_t marks;  /* in a SNAPSHOT region, it is live; in a CONDEMNED one, it stays in place */
};

extern INTERNAL struct heap {
  char *begin;
  size_t size;
  unsigned region_shift;
  size_t region_size, card_size;
  uint8_t *states; /* apart from the regions, so that many share a cache line */
  struct region *regions;
  struct bitmap_words *bitmap;
  /* Address space for work lists that cannot overflow: a place for every object, or region. */
  char **evacuation_stack, **marking_stack;
  struct region **candidates;
  size_t region_count;
  size_t touched_count; /* no region from here on has been used */
  bool marks_are_final; /* what is unmarked in a SNAPSHOT region is dead */
  /* g1wb_gc_read_counter reads these without the lock. */
  _Atomic size_t used_count;     /* neither FREE nor FENCED */
  _Atomic size_t resident_count; /* used or not */
} heap;

/* What G1WB_GC_POISON fills free memory with. */
enum { POISON = 0xdb };

/* The heap's own address is left in many frames and registers, and would pin an object that lay
   there. So the first region is always FENCED. */
enum { UNUSED_REGIONS = 1 };

/* Only a full collection takes the last free region. With it, it can empty one after another. */
enum { RESERVE_REGIONS = 1 };

/* The address space for a heap of SIZE bytes with its tables, or SIZE_MAX. */
size_t reservation_size_for(size_t size);

/* ENOMEM, or an error of g1wb_init. */
int create_heap(size_t size);
void destroy_heap(void);

/* The lowest run of COUNT free regions, or null if there is none or fewer than SPARE would be left.
   The first is given STATE, which is YOUNG or OLD. */
struct region *take_regions(size_t count, enum region_state state, size_t spare);

/* Frees a region, or all those of a large object. */
void release_region(struct region *region);

/* Makes it YOUNG or OLD, for the barrier too. */
void set_generation(struct region *region, enum region_state state);

/* Keeps take_regions from the free regions from BEGIN up to END, and lets it have them again. */
void fence_regions(struct region *begin, struct region *end);
void unfence_regions(struct region *begin, struct region *end);

/* Returns some free regions to the system, if more than KEPT_BYTES of them are resident. Says
   whether it did. */
bool give_memory_back(size_t kept_bytes);

/* The same for the memory of the two stacks, while both are empty. */
void give_stacks_back(void);

static inline size_t index_of(const struct region *region) {
  return (size_t)(region - heap.regions);
}

static inline enum region_state state_of(const struct region *region) {
  return heap.states[index_of(region)];
}

static inline void set_state(const struct region *region, enum region_state state) {
  heap.states[index_of(region)] = (uint8_t)state;
}

static inline char *begin_of(const struct region *region) {
  return heap.begin + (index_of(region) << heap.region_shift);
}

static inline char *end_of(const struct region *region) {
  return begin_of(region) + heap.region_size;
}

static inline struct region *region_at(const void *address) {
  return heap.regions + ((size_t)((const char *)address - heap.begin) >> heap.region_shift);
}

/* The same, but the first region of a large object. */
static inline struct region *home_of(const void *address) {
  struct region *region = region_at(address);
  return region->head ? region->head : region;
}

static inline size_t regions_for(size_t bytes) {
  return (bytes + heap.region_size - 1) >> heap.region_shift;
}

static inline size_t free_count(void) {
  return heap.region_count - UNUSED_REGIONS - heap.used_count;
}

static inline size_t used_bytes(void) {
  return heap.used_count << heap.region_shift;
}

/* The bits of a word that no tag may use. */
#define ADDRESS_BITS ((uintptr_t)(TAGGABLE_ADDRESS_LIMIT - 8))

/* The address that a word would stand for without its tags, as an offset from the heap's beginning.
   It is in the heap if that is less than heap.size. */
static inline size_t offset_in_heap(uintptr_t word) {
  return (word - (uintptr_t)heap.begin) & ADDRESS_BITS;
}

/* The state of the region that a word points into; FREE if there is none. It has no branch, since
   pointers and numbers follow each other in no order that a processor could predict. */
static inline enum region_state state_behind(uintptr_t word) {
  size_t index = offset_in_heap(word) >> heap.region_shift;
  return heap.states[MIN(index, heap.region_count)];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define FOR_EACH_REGION(region)                                                                    \
  for (struct region *region = heap.regions; (region) < heap.regions + heap.touched_count;         \
       (region)++)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { WORD_BITS = 8 * sizeof(uintptr_t), BYTES_PER_BITMAP_WORD = 8 * WORD_BITS };

static inline struct bitmap_words *bitmap_at(const void *address) {
  return heap.bitmap + (size_t)((const char *)address - heap.begin) / BYTES_PER_BITMAP_WORD;
}

static inline uintptr_t bit_at(const void *address) {
  return (uintptr_t)1 << (uintptr_t)address / 8 % WORD_BITS;
}

#endif
