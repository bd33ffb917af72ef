/* SPDX-License-Identifier: MIT */
/* The heap: one reservation of equal regions, and the tables beside it. Young and old objects may
   share a region. One of over half a region is *large*, and has a run of regions to itself. All of
   this needs the heap's lock. */
#ifndef G1WB_GC_REGIONS_H
#define G1WB_GC_REGIONS_H

#include "gc/common/pages.h"

/* An object is a whole number of granules. A *block* has as many as a word has bits. */
enum { GRANULE = G1WB_GC_TOTAL_SIZE_(1), BLOCK_SIZE = GRANULE * WORD_BITS };

/* A bit for each granule of a block. A large object has only the bits of its first granule. */
struct block {
  word starts; /* every old object begins at one, but not every young one: see objects.c */
  word old;    /* it is part of an old object */
  word young; /* it was given out since the last collection; a survivor gets both until that ends */
  word marks; /* it is part of an old object that marking has reached */
};

/* What a collection that moves objects notes of a block; moves.h explains it. */
struct move {
  union {
    word pinned, moving;
  };
  size_t destination;
  word slots[GRANULE / sizeof(word)];
};

/* What a walk must know of the region that a word points into. A free region has none of these. */
enum {
  IN_USE = 1,
  HAS_YOUNG = 2,
  IS_LARGE = 4,
  MAY_MOVE = 8,     /* this pause may move its objects */
  IS_CANDIDATE = 16 /* the end of this marking may */
};

enum { BYTES_STREAM, LAST_STREAM = G1WB_GC_STREAMS_ - 1, STREAM_COUNT, ANY_STREAM = STREAM_COUNT };

struct region {
  struct region *head; /* the first region of its large object, or null */
  struct region *next; /* among those that have young objects */
  size_t large_size;   /* in a head: its object's size */
  size_t old_bytes;    /* dead or alive */
  size_t hole_count;   /* about as many as its last sweep has left */
  size_t longest_hole; /* in granules, at most */
  uint8_t stream;      /* whose objects it is meant for, or ANY_STREAM */
  bool is_used_up;     /* threads have taken its holes since its last sweep */
  bool is_held;        /* an interrupted thread has its buffer there, so its holes are left alone */
  bool is_claimed;     /* one thread fills or sweeps it without the lock, so the others keep out */
  bool is_resident;    /* if not, it reads as zeros */
  bool needs_sweep;    /* its unmarked old objects are dead */
};

enum { WORKER_STACK_LENGTH = 2048, CARD_STATES = 3 };

extern INTERNAL struct heap {
  char *begin;
  size_t size;
  unsigned region_shift;
  size_t region_size, region_count;
  size_t touched_count; /* no region from here on has been used */
  uint8_t *flags;       /* of each region; apart from them, so that many share a cache line */
  struct region *regions;
  struct block *blocks;
  struct move *moves;
  char **young_pile, **old_pile; /* address space with a place for every object */
  char **worker_stacks;
  uint8_t *sheets[CARD_STATES]; /* see cards.h */
  uint32_t *sites;        /* under G1WB_GC_VERIFY, by granule: where its object was allocated */
  struct region *nursery; /* the regions that have young objects */
  size_t old_bytes;
  bool has_new_holes; /* since the search for room last went back to the bottom */
  /* g1wb_gc_read_counter reads these without the lock. */
  _Atomic size_t used_count;
  _Atomic size_t resident_count; /* used or not */
} heap;

/* What G1WB_GC_POISON fills free memory with. */
enum { POISON = 0xdb };

/* The heap's own address is left in many frames and registers, and would pin an object that lay
   there. So the first region is never used. */
enum { UNUSED_REGIONS = 1 };

/* The barrier's region size, up to a limit. */
size_t chosen_region_size(void);

/* The address space for a heap of SIZE bytes with its tables, or SIZE_MAX. */
size_t reservation_size_for(size_t size);

/* ENOMEM, or an error of g1wb_init. */
int create_heap(size_t size);
void destroy_heap(void);

/* The lowest run of COUNT free regions, or null. */
struct region *find_free_regions(size_t count);

/* Begins to use a free region for small objects, or as many as a large object of SIZE needs. */
void open_region(struct region *region);
void open_large_regions(struct region *first, size_t size);

/* Frees a region, or all those of a large object. It leaves their memory as it is. */
void release_region(struct region *region);

void set_old_bytes(struct region *region, size_t bytes);

/* While the heap grows, the memory just beyond it is made resident ahead of its use. The second
   takes the next stretch of that if the first holds, and the third needs no lock. */
struct stretch {
  size_t first, end; /* regions */
};
bool is_new_memory_due(size_t expected_growth);
bool claim_new_memory(size_t expected_growth, struct stretch *stretch);
void populate(struct stretch stretch);

/* Returns some free regions to the system, if more than KEPT_BYTES of them are resident. Says
   whether it did. */
bool give_memory_back(size_t kept_bytes);

/* The same for the tables that are empty between markings. */
void give_tables_back(void);

static inline size_t index_of(const struct region *region) {
  return (size_t)(region - heap.regions);
}

static inline uint8_t *flags_of(const struct region *region) {
  return &heap.flags[index_of(region)];
}

static inline char *begin_of(const struct region *region) {
  return heap.begin + (index_of(region) << heap.region_shift);
}

static inline size_t regions_for(size_t bytes) {
  return (bytes + heap.region_size - 1) >> heap.region_shift;
}

/* A region's first granule has only the header of the object that follows it. */
static inline size_t first_granule_of(const struct region *region) {
  return (index_of(region) << heap.region_shift) / GRANULE + 1;
}

static inline size_t end_granule_of(const struct region *region) {
  return ((index_of(region) + 1) << heap.region_shift) / GRANULE;
}

/* How many regions it stands for: itself, and the rest of its large object. */
static inline size_t length_of(const struct region *region) {
  return region->head ? regions_for(GRANULE + region->large_size) : 1;
}

static inline bool has_old_objects(const struct region *region) {
  return (region->head ? region->head : region)->old_bytes;
}

static inline size_t granule_at(const void *address) {
  return (size_t)((const char *)address - heap.begin) / GRANULE;
}

static inline char *address_of(size_t granule) {
  return heap.begin + granule * GRANULE;
}

static inline struct region *region_of(size_t granule) {
  return heap.regions + (granule * GRANULE >> heap.region_shift);
}

static inline struct region *region_at(const void *address) {
  return region_of(granule_at(address));
}

static inline struct block *block_of(size_t granule) {
  return heap.blocks + granule / WORD_BITS;
}

static inline word bit_of(size_t granule) {
  return (word)1 << granule % WORD_BITS;
}

static inline size_t used_bytes(void) {
  return heap.used_count << heap.region_shift;
}

/* The bits of a word that no tag in its upper part may use. */
#define ADDRESS_BITS ((uintptr_t)(TAGGABLE_ADDRESS_LIMIT - 1))

/* The address that a word would stand for without such a tag, as an offset from the heap's
   beginning. It is in the heap if that is less than heap.size. */
static inline size_t offset_in_heap(word value) {
  return (value - (uintptr_t)heap.begin) & ADDRESS_BITS;
}

static inline bool may_be_reference(const void *value) {
  return offset_in_heap((word)value) < heap.size;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */

/* Those in use; of a large object, only the first. */
#define FOR_EACH_REGION(region)                                                                    \
  for (struct region *region = heap.regions; (region) < heap.regions + heap.touched_count;         \
       (region)++)                                                                                 \
    if (*flags_of(region) && (!(region)->head || (region)->head == (region)))

/* Those that may have bits set. */
#define FOR_EACH_BLOCK(block, region)                                                              \
  for (struct block *block = block_of(first_granule_of(region)),                                   \
                    *end_ = (region)->head ? (block) + 1 : block_of(end_granule_of(region));       \
       (block) < end_; (block)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
