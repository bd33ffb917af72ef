/* SPDX-License-Identifier: MIT */
/* A hash set of pairs of a number and a word, which can be emptied in constant time. */
#ifndef G1WB_CHECK_PAIR_SET_H
#define G1WB_CHECK_PAIR_SET_H

#include "common.h"

/* All zeros is an empty set. */
struct pair_set {
  struct pair {
    uintptr_t value;
    uint32_t number;
    uint32_t stamp; /* the place is in use if this is the set's */
  } * places;
  size_t count, capacity;
  uint32_t stamp;
};

bool has_pair(const struct pair_set *set, uint32_t number, uintptr_t value);

/* Whether it is new. */
bool add_pair(struct pair_set *set, uint32_t number, uintptr_t value);

void clear_pairs(struct pair_set *set);

#endif
