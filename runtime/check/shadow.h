/* SPDX-License-Identifier: MIT */
/* 32 bits for each word of the program's memory: which block it lies in, and a few flags. Any
   thread may read them at any time, so most stores are dismissed without the lock. */
#ifndef G1WB_CHECK_SHADOW_H
#define G1WB_CHECK_SHADOW_H

#include "common.h"

/* The block's number times FIRST_NUMBER, plus flags. It is 0 outside all blocks. */
typedef uint32_t shadow;
enum {
  WRITTEN = 1,      /* since its block was allocated; otherwise its bits are leftovers */
  WATCHED = 2,      /* its block is an object, or has belonged to one, and is no root */
  OPEN = 4,         /* its value was stored in this epoch, and waits for a barrier */
  OBJECT_START = 8, /* the first word of an object */
  FIRST_NUMBER = 16
};

/* One leaf covers 2 to the LEAF_SHIFT bytes. */
enum { LEAF_SHIFT = 26, LEAF_COUNT = sizeof(word) == 8 ? 1 << (48 - 26) : 1 << (32 - 26) };
enum { LEAF_WORDS = (1 << LEAF_SHIFT) / sizeof(word) };
extern INTERNAL shadow *leaves[LEAF_COUNT];

/* Any bits will do for ADDRESS. Null if no block has ever been near it. */
static inline shadow *find_shadow(uintptr_t address) {
  size_t index = address >> LEAF_SHIFT;
  shadow *leaf = index < LEAF_COUNT ? __atomic_load_n(&leaves[index], __ATOMIC_RELAXED) : NULL;
  return leaf ? leaf + address / sizeof(word) % LEAF_WORDS : NULL;
}

static inline shadow shadow_at(uintptr_t address) {
  const shadow *place = find_shadow(address);
  return place ? __atomic_load_n(place, __ATOMIC_RELAXED) : 0;
}

/* The same for a word that lies in a block. */
static inline shadow *shadow_of(const word *slot) {
  return leaves[(uintptr_t)slot >> LEAF_SHIFT] + (uintptr_t)slot / sizeof(word) % LEAF_WORDS;
}

/* The entries of the words from *BEGIN on that lie side by side, up to END. It moves *BEGIN past
   them, and makes their leaf if there is none. Needs the lock. */
struct shadow_run {
  shadow *begin, *end;
};
struct shadow_run next_run(const word **begin, const word *end);

void fill_shadow(const word *begin, const word *end, shadow value);

#endif
