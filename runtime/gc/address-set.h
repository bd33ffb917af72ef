/* SPDX-License-Identifier: MIT */
/* A hash set of addresses. All zero, it is empty. */
#ifndef G1WB_GC_ADDRESS_SET_H
#define G1WB_GC_ADDRESS_SET_H

#include "state.h"

struct address_set {
  void **places; /* null is an empty place */
  size_t capacity, count;
};

/* False if there is no memory. The count shows whether the address is new. */
bool add_address(struct address_set *set, void *address);

bool has_address(const struct address_set *set, const void *address);

void remove_addresses(struct address_set *set, bool (*is_unwanted)(void *address, const void *data),
                      const void *data);
void clear_addresses(struct address_set *set);

#endif
