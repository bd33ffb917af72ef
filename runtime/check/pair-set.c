/* SPDX-License-Identifier: MIT */
/* Open addressing, at most three quarters full. */
#include "pair-set.h"

#include <stdlib.h>

/* A bigger table is freed when it is emptied, so that the next few pairs share cache lines. */
enum { LEAST_CAPACITY = 256 };

static struct pair *place_of(const struct pair_set *set, uint32_t number, uintptr_t value) {
  size_t index = (size_t)((value + ((uint64_t)number << 20)) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
  for (;; index++) {
    struct pair *place = &set->places[index & (set->capacity - 1)];
    if (place->stamp != set->stamp || (place->number == number && place->value == value))
      return place;
  }
}

bool has_pair(const struct pair_set *set, uint32_t number, uintptr_t value) {
  return set->count && place_of(set, number, value)->stamp == set->stamp;
}

static void enlarge(struct pair_set *set) {
  struct pair_set old = *set;
  set->capacity = old.capacity ? 2 * old.capacity : LEAST_CAPACITY;
  set->places = or_die(calloc(set->capacity, sizeof *set->places));
  set->stamp = 1;
  for (const struct pair *pair = old.places; pair < old.places + old.capacity; pair++)
    if (pair->stamp == old.stamp)
      *place_of(set, pair->number, pair->value) = (struct pair){pair->value, pair->number, 1};
  free(old.places);
}

bool add_pair(struct pair_set *set, uint32_t number, uintptr_t value) {
  if (set->count >= set->capacity / 4 * 3)
    enlarge(set);
  struct pair *place = place_of(set, number, value);
  if (place->stamp == set->stamp)
    return false;
  *place = (struct pair){value, number, set->stamp};
  set->count++;
  return true;
}

void clear_pairs(struct pair_set *set) {
  set->count = 0;
  if (set->capacity > LEAST_CAPACITY || !++set->stamp) {
    free(set->places);
    *set = (struct pair_set){0};
  }
}
