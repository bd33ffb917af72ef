/* SPDX-License-Identifier: MIT */
/* A generational collector for several threads. Read ../collector first; this one adds

     safepoints.c  stopping and restarting the threads
     heap.c        regions, and the map of reference slots
     refiner.c     a thread that sorts logged cards while the mutators run
     evacuation.c  copying the young objects into old regions, in a pause
     marker.c      a thread that finds the live old objects while the mutators run
     gc.c          allocation, and what each pause does

   Old objects never move, so an old region is reclaimed only when all its objects are dead.
   Build everything with the same settings:

     g1wb-gcc -O2 -pthread -fplugin-arg-g1wb-satb=on *.c -o shelves */
#ifndef GC_H
#define GC_H

#include <g1wb.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Every object begins with this. Its references come next, and then its other data. */
struct gc_header {
  _Alignas(8) uint32_t size; /* in bytes; 0 once the object has moved */
  uint32_t references : 31;
  uint32_t mark : 1;
};

struct gc_counts {
  size_t pauses, markings, regions_reclaimed;
  size_t cards_refined, cards_in_pauses;
  size_t traced_concurrently, traced_in_pauses;
};

/* Both sizes are in regions. Each mutator allocates in a young region of its own. */
void gc_init(size_t heap_regions, size_t nursery_regions);

/* After every mutator has detached. Ends the collector's threads. */
struct gc_counts gc_finish(void);

/* A thread uses the heap only between these two calls. */
void gc_attach(void);
void gc_detach(void);

/* Around anything that may block, or every pause would wait for it too. In between, the thread
   must leave objects and roots alone. */
void gc_leave(void);
void gc_enter(void);

extern atomic_bool gc_pause_wanted;

/* Lets a pause happen, which may move objects. Call it in long loops that do not allocate. */
static inline void gc_safepoint(void) {
  if (atomic_load_explicit(&gc_pause_wanted, memory_order_relaxed)) {
    gc_leave();
    gc_enter();
  }
}

struct gc_root {
  struct gc_root *next;
  void *variable;
};

struct gc_mutator {
  char *free; /* the rest of its young region */
  size_t free_size;
  struct gc_root *roots;
  struct gc_mutator *next;
};
extern _Thread_local struct gc_mutator gc_self;

/* Ends the program if memory runs out. An object is at most a region. */
void gc_refill(size_t size);

/* A zeroed object. This is a safepoint, so keep live references in roots. */
G1WB_YOUNG_ALLOC static inline void *gc_allocate(size_t size, uint32_t references) {
  size = size < 16 ? 16 : (size + 7) & ~(size_t)7; /* with room for a forwarding address */
  if (gc_self.free_size < size)
    gc_refill(size);
  struct gc_header *object = memset(gc_self.free, 0, size);
  gc_self.free += size;
  gc_self.free_size -= size;
  *object = (struct gc_header){.size = (uint32_t)size, .references = references};
  return object;
}

static inline void gc_unroot(const struct gc_root *root) {
  gc_self.roots = root->next;
}

/* Until the end of its block, the collector keeps this variable alive and up to date. */
#define GC_ROOT(variable)                                                                          \
  struct gc_root variable##_root                                                                   \
      __attribute__((cleanup(gc_unroot))) = {gc_self.roots, &(variable)};                          \
  gc_self.roots = &variable##_root

#endif
