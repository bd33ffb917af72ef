/* SPDX-License-Identifier: MIT */
/* Open addressing, in a table that doubles when it is three quarters full. */
#include "address-set.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

/* Where the address is, or else where it belongs. */
static size_t place_of(const struct address_set *set, const void *address) {
  uint64_t hash = (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15);
  size_t place = (size_t)(hash >> (64 - __builtin_ctzl(set->capacity)));
  while (set->places[place] && set->places[place] != address)
    place = (place + 1) & (set->capacity - 1);
  return place;
}

static void insert(struct address_set *set, void *address) {
  size_t place = place_of(set, address);
  set->count += !set->places[place];
  set->places[place] = address;
}

static bool grow(struct address_set *set) {
  struct address_set larger = {.capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY};
  larger.places = calloc(larger.capacity, sizeof *larger.places);
  if (!larger.places)
    return false;
  for (size_t i = 0; i < set->capacity; i++)
    if (set->places[i])
      insert(&larger, set->places[i]);
  free(set->places);
  *set = larger;
  return true;
}

bool add_address(struct address_set *set, void *address) {
  if (set->count >= set->capacity / 4 * 3 && !grow(set))
    return false;
  insert(set, address);
  return true;
}

bool has_address(const struct address_set *set, const void *address) {
  return set->capacity && set->places[place_of(set, address)];
}

/* Each that stays is put in again, since a search ends at an empty place. Going on from a place
   that was empty already, none is moved to behind one that is still to be emptied. */
void remove_addresses(struct address_set *set, bool (*is_unwanted)(void *address, const void *data),
                      const void *data) {
  size_t start = 0;
  while (start < set->capacity && set->places[start])
    start++;
  for (size_t i = 0; i < set->capacity; i++) {
    void **place = &set->places[(start + i) & (set->capacity - 1)], *address = *place;
    if (!address)
      continue;
    *place = NULL;
    set->count--;
    if (!is_unwanted(address, data))
      insert(set, address);
  }
  if (!set->count)
    clear_addresses(set);
}

void clear_addresses(struct address_set *set) {
  free(set->places);
  *set = (struct address_set){0};
}
