/* SPDX-License-Identifier: MIT */
/* Prints the cards that are logged after lending a slot, after the library's write, and after that.
   With an argument it puts roots in the heap. NOLINT-FILE: it loses an annotation on purpose. */
#include <g1wb.h>
#include <keeper.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
  void *G1WB_REF next;
};
struct G1WB_ROOTS machine {
  void *G1WB_REF accumulator;
};

int main(int argc, char **argv) {
  size_t region = g1wb_region_size();
  char *heap = aligned_alloc(region, 2 * region);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = 2 * region}))
    return 2;
  if (argc > 1)
    ((struct machine *)heap)->accumulator = argv;
  struct node *node = (struct node *)heap;
  G1WB_RAW_STORE(node->next, heap + region);
  keeper_remember((void **)&node->next);
  printf("%zu", g1wb_drain(NULL, NULL));
  keeper_write(heap + region + 8);
  printf(" %zu", g1wb_drain(NULL, NULL));
  printf(" %zu\n", g1wb_drain(NULL, NULL));
  return 0;
}
