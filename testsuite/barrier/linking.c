/* SPDX-License-Identifier: MIT */
/* The static and the shared runtime, as pkg-config gives them, with and without LTO. */
// RUN: %each("" -flto -fPIC "-fno-pie -no-pie" -fvisibility=hidden "-fPIC %arg-tune=fast") pkg-config --cflags --libs g1wb | xargs %plain-cc -O2 $flag %s -o %t && readelf -d %t | grep libg1wb.so.%release && %run-dynamic %t
// RUN: %each("" -flto) pkg-config --static --cflags --libs g1wb | xargs %plain-cc -O2 -static $flag %s -o %t && %run %t
// RUN: %cc -O2 %arg-barrier=none %s -o %t && { %run %t; test $? = 1; }
#include <g1wb.h>

#include <stdlib.h>

typedef void *G1WB_REF ref;

int main(void) {
  size_t size = g1wb_region_size();
  ref *heap = aligned_alloc(size, 2 * size);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = 2 * size, .buffer_entries = 2}))
    abort();
  for (size_t card = 0; card < 5; card++)
    heap[card * g1wb_card_size() / sizeof *heap] = (char *)heap + size;
  size_t cards = g1wb_drain(NULL, NULL);
  free(heap);
  return cards != 5;
}
