/* SPDX-License-Identifier: MIT */
/* A key's waiters form a list in the worker's array. */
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

void await(struct worker *worker, struct waiter waiter) {
  size_t number = worker->waiters.size / sizeof waiter + 1;
  if (number > UINT32_MAX)
    die("more than %zu ephemerons and finalizers wait for their objects", number - 1);
  waiter.next = (uint32_t)first_waiter(waiter.key);
  *(struct waiter *)append(&worker->waiters, sizeof waiter) = waiter;
  firsts[granule_at(waiter.key)] = (uint32_t)number;
  set_in_header(waiter.key, IS_AWAITED);
}

size_t first_waiter(const char *key) {
  return read_header(key) & IS_AWAITED ? firsts[granule_at(key)] : 0;
}

size_t take_waiters(char *key) {
  clear_in_header(key, IS_AWAITED);
  return firsts[granule_at(key)];
}

void forget_waiters(struct worker *worker, bool are_dead) {
  FOR_EACH_ITEM (struct waiter, waiter, &worker->waiters) {
    if (!(read_header(waiter->key) & IS_AWAITED))
      continue;
    for (size_t number = take_waiters(waiter->key); number && are_dead;) {
      struct waiter dead = waiter_numbered(worker, number);
      if (dead.is_ephemeron)
        *(struct g1wb_gc_ephemeron *)dead.value = (struct g1wb_gc_ephemeron){0};
      number = dead.next;
    }
  }
  if (firsts && worker->generation == OLD) /* no young walk is under way */
    madvise(firsts, (heap.touched_count << heap.region_shift) / GRANULE * sizeof *firsts,
            MADV_DONTNEED);
  empty_array(&worker->waiters);
}
