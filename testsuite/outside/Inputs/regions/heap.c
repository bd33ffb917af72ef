/* SPDX-License-Identifier: MIT */
/* At exit, looks for words that point to an object in another region from a card that is not
   logged. It knows nothing of the program's types. */
#include "gc.h"

#include <g1wb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HEAP_SIZE = 512 << 20, SMALLEST_CARD = 128, GRANULE = 8 };

static char *heap;
static size_t used;
static bool starts_object[HEAP_SIZE / GRANULE], is_logged[HEAP_SIZE / SMALLEST_CARD];

__attribute__((constructor)) static void register_heap(void) {
  /* Above the 30-bit numbers that libhomfly stores, so that none is taken for a pointer. */
  heap = mmap((void *)0x70000000, HEAP_SIZE, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (heap == MAP_FAILED || g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = HEAP_SIZE}))
    abort();
}

void *heap_allocate(size_t size) {
  char *object = heap + used;
  starts_object[used / GRANULE] = true;
  used += (size + GRANULE - 1) / GRANULE * GRANULE;
  if (used >= HEAP_SIZE)
    abort();
  return object;
}

/* libhomfly only ever grows a string. */
void *heap_reallocate(void *old, size_t size) {
  return strncpy(heap_allocate(size), old, size);
}

static void note_logged(void *begin, void *end, void *data) {
  (void)end, (void)data;
  is_logged[((char *)begin - heap) / g1wb_card_size()] = true;
}

__attribute__((destructor)) static void scan_heap(void) {
  g1wb_drain(note_logged, NULL);
  size_t region = g1wb_region_size();
  size_t found = 0, missed = 0;
  for (size_t slot = 0; slot < used; slot += sizeof(uintptr_t)) {
    size_t target = *(uintptr_t *)(heap + slot) - (uintptr_t)heap;
    if (target < used && target % GRANULE == 0 && starts_object[target / GRANULE] &&
        target / region != slot / region) {
      found++;
      missed += !is_logged[slot / g1wb_card_size()];
    }
  }
  printf("%zu cross-region pointers, %zu not logged\n", found, missed);
}
