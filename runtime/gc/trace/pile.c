/* SPDX-License-Identifier: MIT */
/* An object is reached only once, so a pile with a place for every object cannot overflow. */
#include "pile.h"

/* More would keep work from the others, and fewer would take the lock too often. */
enum { MOST_TAKEN = WORKER_STACK_LENGTH / 8 };

struct worker workers[MOST_WORKERS];
atomic_uint used_worker_count;
static atomic_bool is_taken[MOST_WORKERS];

struct worker *take_worker(struct walk *walk) {
  unsigned number = 0;
  while (is_taken[number] || atomic_exchange(&is_taken[number], true))
    number = (number + 1) % MOST_WORKERS;
  for (unsigned count = used_worker_count;
       count <= number && !atomic_compare_exchange_weak(&used_worker_count, &count, number + 1);) {
  }
  struct worker *worker = &workers[number];
  worker->walk = walk;
  worker->generation = walk->generation;
  worker->top = worker->bottom = heap.worker_stacks + number * WORKER_STACK_LENGTH;
  worker->limit = worker->bottom + WORKER_STACK_LENGTH;
  worker->tally = (struct tally){0};
  worker->holder = NULL;
  return worker;
}

static void set_pile_size(struct walk *walk, size_t size) {
  atomic_store_explicit(&walk->pile_size, size, memory_order_relaxed);
}

/* Under the walk's lock. */
static void add_to_pile(struct worker *worker, size_t count) {
  struct walk *walk = worker->walk;
  memcpy(walk->pile + walk->pile_size, worker->bottom, count * sizeof *walk->pile);
  set_pile_size(walk, walk->pile_size + count);
}

void release_worker(struct worker *worker) {
  struct tally *all = &worker->walk->tally;
  lock_walk(worker->walk);
  add_to_pile(worker, (size_t)(worker->top - worker->bottom));
  all->reached_bytes += worker->tally.reached_bytes;
  all->scanned_bytes += worker->tally.scanned_bytes;
  all->cards += worker->tally.cards;
  all->remembered_cards += worker->tally.remembered_cards;
  unlock_walk(worker->walk);
  atomic_store_explicit(&is_taken[worker - workers], false, memory_order_release);
}

void give_half(struct worker *worker) {
  size_t count = (size_t)(worker->top - worker->bottom) / 2;
  lock_walk(worker->walk);
  add_to_pile(worker, count);
  unlock_walk(worker->walk);
  worker->top -= count;
  memmove(worker->bottom, worker->bottom + count,
          (size_t)(worker->top - worker->bottom) * sizeof *worker->top);
}

bool take_from_pile(struct worker *worker) {
  struct walk *walk = worker->walk;
  if (!walk->pile_size)
    return false;
  lock_walk(walk);
  size_t size = walk->pile_size, count = MIN(walk->is_shared ? (size + 1) / 2 : size, MOST_TAKEN);
  memcpy(worker->bottom, walk->pile + size - count, count * sizeof *walk->pile);
  set_pile_size(walk, size - count);
  unlock_walk(walk);
  worker->top = worker->bottom + count;
  return count;
}
