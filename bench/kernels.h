/* SPDX-License-Identifier: MIT */
/* Store-heavy kernels. STORE and LINK are plain assignments, or have hand-written barriers. An
   expert has none where a new object is filled, and one for all that a loop has WRITTEN. The expert
   knows that no value is NULL, and that no node lies across two regions. */
#ifndef KERNELS_H
#define KERNELS_H

#include <g1wb.h>

#if defined HAND_G1 || defined HAND_FENCED || defined HAND_CARD
#include "hand-barriers.h"
typedef struct node *ref;
#define STORE(slot, value)                                                                         \
  do {                                                                                             \
    ref *slot_ = &(slot), value_ = (value);                                                        \
    *slot_ = value_;                                                                               \
    if (!hand_in_one_region(slot_, value_))                                                        \
      hand_log_slot(slot_);                                                                        \
  } while (0)
#define LINK(first, second)                                                                        \
  do {                                                                                             \
    (first)->right = (second), (second)->left = (first);                                           \
    if (!hand_in_one_region(first, second))                                                        \
      hand_log_slot(&(first)->right), hand_log_slot(&(second)->left);                              \
  } while (0)
#define WRITTEN(slots, count) hand_range_barrier(slots, (count) * sizeof(ref))
#else
typedef struct node *G1WB_REF ref;
#define STORE(slot, value) ((slot) = (value))
#define LINK(first, second) ((first)->right = (second), (second)->left = (first))
#define WRITTEN(slots, count) (void)0
#endif

struct node {
  long key;
  ref left, right;
};

/* What a round works on. All of it is made before the measurement begins. */
struct world {
  size_t count;          /* a power of two */
  struct node **old;     /* `count` nodes, in runs of neighbours across several old regions */
  const uint32_t *order; /* the numbers below `count`, shuffled */
  ref *source;           /* `count` slots that point to old[order[i]] */
  ref *target;           /* `count` null slots in another old region */
  ref result;
};

extern char *young_free, *young_limit;
void *allocate_slowly(void);

void kernel_young_tree(struct world *world);
void kernel_random_stores(struct world *world);
void kernel_relink(struct world *world);
void kernel_copy(struct world *world);
void kernel_fill(struct world *world);
void kernel_search_tree(struct world *world);
void kernel_hash_table(struct world *world);
void kernel_sort(struct world *world);

#endif
