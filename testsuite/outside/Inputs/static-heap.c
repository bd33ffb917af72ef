/* SPDX-License-Identifier: MIT */
/* Csmith's programs allocate nothing. With their static data as the heap, barriers run to the end.
   The number of logged cards goes to stderr. */
#include <g1wb.h>
#include <stdio.h>
#include <stdlib.h>

extern char __data_start[], _end[];

__attribute__((constructor)) static void register_heap(void) {
  uintptr_t mask = g1wb_region_size() - 1;
  uintptr_t begin = (uintptr_t)__data_start & ~mask;
  uintptr_t end = ((uintptr_t)_end + mask) & ~mask;
  if (g1wb_init(&(struct g1wb_config){.heap = (void *)begin, .heap_size = end - begin}))
    abort();
}

__attribute__((destructor)) static void count_cards(void) {
  fprintf(stderr, "%zu\n", g1wb_drain(NULL, NULL));
}
