/* SPDX-License-Identifier: MIT */
/* A small generational, moving collector for one thread. Its only record of references from old
   objects to young ones is the cards that g1wb logs. */
#ifndef GC_H
#define GC_H

#include <g1wb.h>

#include <stdbool.h>
#include <string.h>

/* Every object begins with this. Its references come next, and then its other data. A reference
   may also point outside the heap, to an object that holds none. */
struct gc_header {
  _Alignas(8) uint32_t size; /* in bytes; 0 once the object has moved */
  uint32_t references;
};

struct gc_options {
  size_t heap_size;
  size_t nursery_size;
  bool at_every_allocation; /* collect then, to find a missing root or barrier at once */
  bool only_full;           /* never rely on the cards: the baseline for measurements */
};

struct gc_counts {
  size_t minor, full, cards;
};
extern struct gc_counts gc_counts;

/* These two end the program if memory runs out. An object is at most a region. */
void gc_init(struct gc_options options);
void *gc_allocate_slowly(size_t size);

/* The part of a young region that is still free. */
extern char *gc_free, *gc_limit;

/* A zeroed object. It may collect, which moves objects, so keep live references in roots. */
G1WB_YOUNG_ALLOC static inline void *gc_allocate(size_t size, uint32_t references) {
  size = size < 16 ? 16 : (size + 7) & ~(size_t)7; /* with room for a forwarding address */
  char *object = gc_free;
  if ((size_t)(gc_limit - object) >= size)
    gc_free = object + size;
  else
    object = gc_allocate_slowly(size);
  memset(object, 0, size);
  *(struct gc_header *)object = (struct gc_header){(uint32_t)size, references};
  return object;
}

void gc_collect(bool full);

struct gc_root {
  struct gc_root *next;
  void *variable;
};
extern struct gc_root *gc_roots;

static inline void gc_unroot(const struct gc_root *root) {
  gc_roots = root->next;
}

/* Until the end of its block, the collector keeps this local variable alive and up to date. */
#define GC_ROOT(variable)                                                                          \
  struct gc_root variable##_root __attribute__((cleanup(gc_unroot))) = {gc_roots, &(variable)};    \
  gc_roots = &variable##_root

#endif
