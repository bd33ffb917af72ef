/* SPDX-License-Identifier: MIT */
/* Allocation, and what each pause does. */
#include "collector.h"

_Thread_local struct gc_mutator gc_self;
struct gc_counts counts;

/* Outside pauses it guards the list and the taking of regions. It is never held at a safepoint. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct gc_mutator *mutators;

static size_t nursery_limit;
static size_t marking_threshold; /* in old regions */

void gc_attach(void) {
  gc_enter();
  G1WB_SCOPED_LOCK(&mutex);
  gc_self = (struct gc_mutator){.next = mutators};
  mutators = &gc_self;
}

/* g1wb needs no such call: it keeps what an ended thread has logged. */
void gc_detach(void) {
  G1WB_SCOPED_LOCK(&mutex);
  struct gc_mutator **link = &mutators;
  while (*link != &gc_self)
    link = &(*link)->next;
  *link = gc_self.next;
  gc_leave();
}

void visit_roots(slot_visitor *visit) {
  for (const struct gc_mutator *mutator = mutators; mutator; mutator = mutator->next)
    for (const struct gc_root *root = mutator->roots; root; root = root->next)
      visit(root->variable, NULL);
  g1wb_visit_roots(visit, NULL); /* references that a forced return is carrying */
}

/* The next pause needs room for a nursery and for its copy, which may pack half as well. */
static bool space_is_short(void) {
  return heap.regions_of_kind[FREE] < 3 * nursery_limit;
}

static void reclaim_old_regions(void) {
  finish_marking();
  marking_threshold = heap.regions_of_kind[OLD] + nursery_limit;
}

static void collect(void) {
  bool marker_has_caught_up = marker_is_idle();
  take_overwritten_values(); /* first, since evacuation would leave the young ones dangling */
  evacuate();
  for (struct gc_mutator *mutator = mutators; mutator; mutator = mutator->next)
    mutator->free_size = 0;

  if (is_marking() && (marker_has_caught_up || space_is_short()))
    reclaim_old_regions();
  if (!is_marking() && (heap.regions_of_kind[OLD] > marking_threshold || space_is_short()))
    begin_marking();
  if (space_is_short()) /* no time to mark concurrently */
    reclaim_old_regions();
  counts.pauses++;
}

static bool take_young_region(void) {
  G1WB_SCOPED_LOCK(&mutex);
  if (heap.regions_of_kind[YOUNG] == nursery_limit)
    return false;
  gc_self.free = take_region(YOUNG);
  gc_self.free_size = heap.region_size;
  return true;
}

void gc_refill(size_t size) {
  if (size > heap.region_size)
    fail("an object is larger than a region");
  gc_safepoint();
  while (!take_young_region())
    if (begin_pause()) {
      collect();
      end_pause();
    }
}

void gc_init(size_t heap_regions, size_t nursery_regions) {
  if (!nursery_regions)
    fail("the nursery needs a region");
  marking_threshold = nursery_limit = nursery_regions;
  create_heap(heap_regions);
  start_refiner();
  start_marker();
}

struct gc_counts gc_finish(void) {
  stop_marker();
  stop_refiner();
  return counts;
}
