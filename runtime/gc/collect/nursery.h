/* SPDX-License-Identifier: MIT */
/* The policy for young objects: how many are allocated between two pauses, and whether the next one
   copies them, only traces them, or does neither. All of this needs the heap's lock. */
#ifndef G1WB_GC_NURSERY_H
#define G1WB_GC_NURSERY_H

#include "gc/heap/cards.h"

/* Starts afresh, after a full collection or with an empty heap. */
void reset_nursery(void);

/* After each marking. */
void note_live_bytes(size_t bytes);

/* How many bytes may be allocated between the last pause and the next, and how many are left. */
size_t whole_nursery_budget(void);
size_t nursery_budget(void);
void use_nursery(size_t bytes);

/* A large object has begun as old. */
void count_born_old(size_t bytes);
size_t born_old_bytes(void);

/* How many bytes of regions may be in use before new objects must go into small holes. */
size_t tolerated_use(void);

/* The part of recent nurseries that became old. */
double survival_rate(void);

/* Whether the next pause needs cards. */
bool will_trace_nursery(void);

/* Whether this pause may move objects. */
bool may_move(void);

/* The world is stopped. Returns the collection's name, and how much has become old since the last.
   Unless MUST_EMPTY, the survivors may stay in the nursery. */
const char *collect_young_objects(enum card_state taken, bool must_empty, size_t *promoted_bytes);

/* Then this plans the next. Each pause has ROOT_LIKE_BYTES to read besides the roots, and the old
   objects may still grow by SPARE_BYTES before they are marked. */
void plan_nursery(size_t root_like_bytes, size_t spare_bytes);

static inline size_t free_bytes(void) {
  return heap.size - UNUSED_REGIONS * heap.region_size - heap.old_bytes;
}

static inline bool is_stressed(void) {
  return config.debug & G1WB_GC_STRESS;
}

#endif
