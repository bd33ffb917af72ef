/* SPDX-License-Identifier: MIT */
/* Stores a reference to a static object into the heap of an example collector. */
#include "../../../examples/collector/gc.h"

struct cell {
  struct gc_header header;
  struct cell *G1WB_REF next;
};

static struct cell nil;

int main(void) {
  gc_init((struct gc_options){.heap_size = 16 << 20, .nursery_size = 1 << 20});
  struct cell *list = gc_allocate(sizeof *list, 1);
  GC_ROOT(list);
  list->next = &nil;
  gc_collect(false);
  gc_collect(true);
  return list->next != &nil;
}
