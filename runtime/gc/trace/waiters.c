/* SPDX-License-Identifier: MIT */
/* A key's waiters form a list in the walk's array. */
#include "waiters.h"

#include <sys/mman.h>

/* By granule: the first waiter of a key that IS_AWAITED. A hash table would miss the cache more. */
static uint32_t *_Atomic firsts;

bool prepare_for_waiters(void) {
  size_t size = heap.size / GRANULE * sizeof *firsts;
  uint32_t *none = NULL, *made = firsts ? NULL : (uint32_t *)reserve(size);
  if (made && !atomic_compare_exchange_strong(&firsts, &none, made))
    munmap(made, size);
  return firsts;
}

void await(struct walk *walk, struct waiter waiter) {
  lock_walk(walk);
  size_t number = waiter_count(walk) + 1;
  if (number > UINT32_MAX)
    die("more than %zu ephemerons and finalizers wait for their objects", number - 1);
  waiter.next = (uint32_t)first_waiter(waiter.key);
  *(struct waiter *)append(&walk->waiters, sizeof waiter) = waiter;
  firsts[granule_at(waiter.key)] = (uint32_t)number;
  set_in_header(waiter.key, IS_AWAITED);
  unlock_walk(walk);
}

size_t first_waiter(const char *key) {
  return read_header(key) & IS_AWAITED ? firsts[granule_at(key)] : 0;
}

size_t take_waiters(struct walk *walk, char *key) {
  lock_walk(walk);
  clear_in_header(key, IS_AWAITED);
  size_t number = firsts[granule_at(key)];
  unlock_walk(walk);
  return number;
}

struct waiter waiter_numbered(struct walk *walk, size_t number) {
  lock_walk(walk);
  struct waiter waiter = ((const struct waiter *)walk->waiters.items)[number - 1];
  unlock_walk(walk);
  return waiter;
}

void forget_waiters(struct walk *walk, bool are_dead) {
  FOR_EACH_ITEM (struct waiter, waiter, &walk->waiters) {
    if (!(read_header(waiter->key) & IS_AWAITED))
      continue;
    for (size_t number = take_waiters(walk, waiter->key); number && are_dead;) {
      struct waiter dead = waiter_numbered(walk, number);
      if (dead.is_ephemeron)
        *(struct g1wb_gc_ephemeron *)dead.value = (struct g1wb_gc_ephemeron){0};
      number = dead.next;
    }
  }
  if (firsts && walk->generation == OLD) /* no young walk is under way */
    madvise(firsts, (heap.touched_count << heap.region_shift) / GRANULE * sizeof *firsts,
            MADV_DONTNEED);
  empty_array(&walk->waiters);
}
