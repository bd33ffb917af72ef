/* SPDX-License-Identifier: MIT */
/* A hash table of links, which libgc clears when their objects are gone. It is under libgc's lock.
 */
#include "exposed.h"

#include "unseen-writes.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdint.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 61 };

struct entry {
  struct entry *next;
  GC_hidden_pointer object; /* 0 once it is dead */
};

static struct entry **chains;
static size_t capacity, count;

static struct entry **chain_of(GC_hidden_pointer object) {
  return &chains[object % capacity];
}

static void link_entry(struct entry *entry) {
  entry->next = *chain_of(entry->object);
  *chain_of(entry->object) = entry;
  count++;
}

/* Drops the dead, and makes room for as many again as are left. */
static void rebuild(void) {
  size_t live = 0, old_capacity = capacity;
  for (size_t i = 0; i < capacity; i++)
    for (const struct entry *entry = chains[i]; entry; entry = entry->next)
      live += entry->object != 0;
  struct entry **old = chains, **fresh = calloc(2 * live + FIRST_CAPACITY, sizeof(struct entry *));
  if (!fresh)
    return;
  chains = fresh;
  capacity = 2 * live + FIRST_CAPACITY;
  count = 0;
  for (size_t i = 0; i < old_capacity; i++)
    for (struct entry *entry = old[i], *next; entry; entry = next) {
      next = entry->next;
      if (entry->object)
        link_entry(entry);
      else
        free(entry);
    }
  free(old);
}

static void *find(void *object) {
  struct entry *entry = capacity ? *chain_of(GC_HIDE_POINTER(object)) : NULL;
  while (entry && entry->object != GC_HIDE_POINTER(object))
    entry = entry->next;
  return entry;
}

static void *add(void *entry) {
  if (count >= capacity)
    rebuild();
  if (!capacity)
    return NULL;
  link_entry(entry);
  return entry;
}

void g1wb_boehm_expose(void *address) {
  void *object = GC_get_manual_vdb_allowed() ? GC_base(address) : NULL;
  if (!object || GC_get_kind_and_size(object, NULL) == GC_I_PTRFREE ||
      !g1wb_boehm_trusts_barriers() || GC_call_with_alloc_lock(find, object))
    return;
  struct entry *entry = malloc(sizeof *entry);
  if (entry)
    entry->object = GC_HIDE_POINTER(object);
  /* A long link outlasts a finalizer that keeps the object. */
  if (!entry || GC_register_long_link((void **)&entry->object, object) != GC_SUCCESS ||
      !GC_call_with_alloc_lock(add, entry))
    g1wb_boehm_distrust_barriers("there is no memory to note an object that a library writes");
  GC_reachable_here(object);
}

void g1wb_boehm_scan_exposed(void) {
  for (size_t i = 0; i < capacity; i++)
    for (const struct entry *entry = chains[i]; entry; entry = entry->next)
      if (entry->object)
        g1wb_boehm_scan_again(GC_REVEAL_POINTER(entry->object), SIZE_MAX);
}
