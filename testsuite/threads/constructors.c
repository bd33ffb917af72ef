/* SPDX-License-Identifier: MIT */
/* Stores in constructors, before and after g1wb_init, by threads that have ended when main begins.
 */
// RUN: %each(-O0 -O2 -static) %cc $flag %s -o %t && %run %t | FileCheck %s
// RUN: %cc -O2 %arg-barrier=none %s -o %t && %run %t | FileCheck %s --check-prefix=CONTROL
// CHECK: logged: 2 3{{$}}
// CONTROL: logged:{{$}}
#include <g1wb.h>

#include <stdio.h>
#include <stdlib.h>

typedef void *G1WB_REF ref;

static char *heap;

static void *store_on(void *card) {
  *(ref *)(heap + (size_t)card * g1wb_card_size()) = heap + g1wb_region_size();
  return NULL;
}

static void store_here_and_in_a_thread(size_t card) {
  pthread_t thread;
  store_on((void *)card);
  if (pthread_create(&thread, NULL, store_on, (void *)(card + 1)) || pthread_join(thread, NULL))
    abort();
}

/* As early as the runtime's own constructor, and linked ahead of it. */
__attribute__((constructor(101))) static void store_early(void) {
  size_t size = 2 * g1wb_region_size();
  heap = aligned_alloc(g1wb_region_size(), size);
  store_here_and_in_a_thread(0);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}))
    abort();
  store_here_and_in_a_thread(2);
}

static void count_visit(void *begin, void *end, void *visits) {
  (void)end;
  ((int *)visits)[(size_t)((char *)begin - heap) / g1wb_card_size()]++;
}

int main(void) {
  int visits[4] = {0};
  g1wb_drain(count_visit, visits);
  printf("logged:");
  for (int card = 0; card < 4; card++)
    while (visits[card]--)
      printf(" %d", card);
  printf("\n");
}
