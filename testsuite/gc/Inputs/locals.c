/* SPDX-License-Identifier: MIT */
/* C and C++ with no annotation. Only an array on the stack keeps its objects. */
#include <g1wb/gc.h>

enum { COUNT = 16 };

__attribute__((noinline)) static void fill(long **numbers) {
  for (long i = 0; i < COUNT; i++) {
    numbers[i] = (long *)g1wb_gc_alloc_bytes(sizeof(long));
    *numbers[i] = i;
  }
}

int main(void) {
  static struct g1wb_gc_config config;
  config.debug = G1WB_GC_POISON;
  if (g1wb_gc_init(&config) != 0)
    return 2;
  long *numbers[COUNT];
  fill(numbers);
  g1wb_gc_collect();
  for (long i = 0; i < COUNT; i++)
    if (*numbers[i] != i)
      return 1;
  return 0;
}
