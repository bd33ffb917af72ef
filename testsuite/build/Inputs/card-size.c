/* SPDX-License-Identifier: MIT */
/* Makes a heap and one store, and prints the card size that the runtime found. */
#include <g1wb.h>

#include <stdio.h>
#include <stdlib.h>

typedef void *G1WB_REF ref;

int main(void) {
  size_t size = 2 * g1wb_region_size();
  ref *heap = aligned_alloc(size, size);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}))
    abort();
  heap[1000] = (char *)heap + size / 2;
  printf("cards of %zu bytes, %zu logged\n", g1wb_card_size(), g1wb_drain(NULL, NULL));
  free(heap);
  return 0;
}
