/* SPDX-License-Identifier: MIT */
/* Runs a setter once on each path of the barrier. Each path has its own copy, for a trace to count.
 */
#include <g1wb.h>

#include <stdlib.h>

struct node {
#if OFFSET
  long key;
#endif
  struct node *G1WB_REF next;
};

#define SETTER(name)                                                                               \
  __attribute__((noipa)) static void name(struct node *n, struct node *v) {                        \
    n->next = v;                                                                                   \
  }
SETTER(first_use)
SETTER(same_region)
SETTER(null_value)
SETTER(dirty_card)
SETTER(clean_card)

int main(void) {
  size_t region = g1wb_region_size();
  struct node *heap = aligned_alloc(region, 2 * region), *far = heap + region / sizeof *heap;
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = 2 * region}))
    abort();
  first_use(heap, far);
  same_region(heap, heap);
  null_value(heap, NULL);
  dirty_card(heap, far);
  clean_card(heap + 1000, far);
  free(heap);
  return 0;
}
