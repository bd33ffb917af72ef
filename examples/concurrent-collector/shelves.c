/* SPDX-License-Identifier: MIT */
/* shelves [ROUNDS]: threads swap chains in and out of shared shelves, which hides them from the
   marker. Each chain that a thread picks up gains a young link at its old end, and loses its first.
   In the end every chain must be there once, and whole. There is no barrier in this source. */
#include "gc.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, CHAIN_LENGTH = 4, HEAP_REGIONS = 128, NURSERY_REGIONS = 8 };

typedef struct link *G1WB_REF link_ref;

struct link {
  struct gc_header header;
  link_ref next;
  uint32_t chain;
  uint32_t serial; /* one more than in the link before */
};

struct shelves {
  struct gc_header header;
  _Atomic link_ref chains[];
};

static struct shelves *shelves; /* a root of the main thread */
static uint32_t shelf_count; /* the last THREADS of them hold what the threads begin and end with */
static unsigned long steps_each;

static void check(bool correct) {
  if (!correct) {
    puts("shelves: WRONG");
    exit(EXIT_FAILURE);
  }
}

static link_ref last_link(link_ref link) {
  check(link);
  for (int i = 1; i < CHAIN_LENGTH; i++, link = link->next)
    check(link->next && link->next->chain == link->chain && link->next->serial == link->serial + 1);
  check(!link->next);
  return link;
}

static link_ref new_chain(uint32_t chain) {
  link_ref first = NULL;
  GC_ROOT(first);
  for (uint32_t serial = CHAIN_LENGTH; serial-- > 0;) {
    link_ref link = gc_allocate(sizeof *link, 1);
    link->next = first;
    link->chain = chain;
    link->serial = serial;
    first = link;
  }
  return first;
}

static link_ref renew(link_ref first) {
  GC_ROOT(first);
  link_ref link = gc_allocate(sizeof *link, 1);
  link_ref last = last_link(first);
  link->chain = last->chain;
  link->serial = last->serial + 1;
  last->next = link;
  /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): it does not know of cleanups */
  return first->next;
}

static void *swap_chains(void *number) {
  gc_attach();
  uint32_t own_shelf = shelf_count - 1 - (uint32_t)(uintptr_t)number;
  uint32_t random = own_shelf;
  link_ref held = atomic_exchange(&shelves->chains[own_shelf], NULL);
  for (unsigned long step = 0; step < steps_each; step++) {
    held = renew(held);
    random = random * 1664525 + 1013904223;
    held = atomic_exchange(&shelves->chains[(random >> 8) % (shelf_count - THREADS)], held);
  }
  shelves->chains[own_shelf] = held;
  gc_detach();
  return NULL;
}

static void run_threads(void) {
  pthread_t threads[THREADS];
  gc_leave();
  for (uintptr_t i = 0; i < THREADS; i++)
    check(pthread_create(&threads[i], NULL, swap_chains, (void *)i) == 0);
  for (size_t i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  gc_enter();
}

static void check_shelves(void) {
  bool *found = calloc(shelf_count, sizeof *found);
  check(found);
  unsigned long renewals = 0;
  for (uint32_t shelf = 0; shelf < shelf_count; shelf++) {
    link_ref first = shelves->chains[shelf];
    uint32_t chain = last_link(first)->chain;
    check(chain < shelf_count && !found[chain]);
    found[chain] = true;
    renewals += first->serial;
  }
  check(renewals == THREADS * steps_each);
  free(found);
}

static void run_workload(void) {
  GC_ROOT(shelves);
  shelves = gc_allocate(sizeof *shelves + shelf_count * sizeof(link_ref), shelf_count);
  for (uint32_t shelf = 0; shelf < shelf_count; shelf++) {
    link_ref chain = new_chain(shelf); /* first, since it may move the shelves */
    shelves->chains[shelf] = chain;
  }
  run_threads();
  check_shelves();
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
  if (rounds < 1 || rounds > 10000) {
    fprintf(stderr, "usage: %s [ROUNDS, from 1 to 10000]\n", argv[0]);
    return 2;
  }
  /* The work grows with the regions, so small ones give a quick run with as many pauses. */
  shelf_count = (uint32_t)(g1wb_region_size() / 16);
  steps_each = shelf_count / THREADS * (unsigned long)rounds;

  gc_init(HEAP_REGIONS, NURSERY_REGIONS);
  gc_attach();
  run_workload();
  gc_detach();
  struct gc_counts counts = gc_finish();

  printf("shelves: correct after %zu pauses and %zu markings, which reclaimed %zu regions\n",
         counts.pauses, counts.markings, counts.regions_reclaimed);
  printf("cards: %zu refined concurrently, %zu in pauses\n", counts.cards_refined,
         counts.cards_in_pauses);
  printf("objects: %zu traced concurrently, %zu in pauses\n", counts.traced_concurrently,
         counts.traced_in_pauses);
}
