/* SPDX-License-Identifier: MIT */
/* Finds an object's watch by its identity, which a move does not change. */
#include "outside-sizes.h"

uint64_t outside_bytes;
static struct table by_identity;

bool set_outside_size(char *object, size_t size) {
  if (!size && !known_identity_of(object))
    return true;
  struct table_entry *entry = find_or_add_entry(&by_identity, identity_of(object), 0);
  if (!entry)
    return false;
  struct watch *first = entry->value, **link = &first;
  while (*link && (*link)->object != object)
    link = &(*link)->with_same_identity;
  if (!*link && size)
    *link = new_watch(OUTSIDE_SIZE, object);
  struct watch *watch = *link;
  if (watch) {
    outside_bytes += (uint64_t)size - watch->outside_size;
    watch->outside_size = size;
  }
  if (watch && !size) {
    *link = watch->with_same_identity;
    free_watch(watch);
  }
  if (!(entry->value = first))
    remove_entry(&by_identity, entry);
  return watch || !size;
}
