/* SPDX-License-Identifier: MIT */
/* One hash table has them all. */
#include "kept.h"

#include "gc/threads/mutators.h"
#include "scanning.h"

#include <errno.h>

struct table kept;

/* A program that gives libc no object takes no lock here. */
static atomic_bool has_kept;

static void set(const void *owner, uintptr_t key, const void *value, size_t size) {
  int saved_errno = errno;
  has_kept = true;
  lock_heap();
  struct table_entry *entry = find_or_add_entry(&kept, (uintptr_t)owner, key);
  if (!entry)
    die("no memory to keep an object that the C library was given");
  entry->value = (void *)value;
  entry->size = size;
  unlock_heap();
  errno = saved_errno;
}

void *stop_keeping(const void *owner, uintptr_t key) {
  if (!has_kept)
    return NULL;
  lock_heap();
  struct table_entry *entry = find_entry(&kept, (uintptr_t)owner, key);
  void *value = entry ? entry->value : NULL;
  if (entry)
    remove_entry(&kept, entry);
  unlock_heap();
  return value;
}

void keep(const void *owner, uintptr_t key, const void *value) {
  if (may_be_reference(value))
    set(owner, key, value, 0);
  else
    stop_keeping(owner, key);
}

void keep_memory(const void *owner, void *begin, size_t size) {
  set(owner, (uintptr_t)begin, begin, size);
}

void release_all_of(const void *owner) {
  if (!has_kept)
    return;
  lock_heap();
  remove_entries_of(&kept, (uintptr_t)owner);
  unlock_heap();
}

void reach_kept(struct worker *worker) {
  root_bytes += kept.capacity * sizeof *kept.entries;
  for (const struct table_entry *entry = kept.entries; entry < kept.entries + kept.capacity;
       entry++)
    if (entry->size)
      reach_words(worker, entry->value, (char *)entry->value + entry->size);
    else
      reach_value(worker, (word)entry->value);
}
