/* SPDX-License-Identifier: MIT */
/* The slow path stays within the stack that the manual asks for. */
// REQUIRES: native
// RUN: %each(-O2 "-O2 -static") %cc $flag %s -o %t && %run %t
// RUN: %cc -O2 %arg-barrier=none %s -o %t && { %run %t; test $? = 1; }
#include <g1wb.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

typedef void *G1WB_REF ref;

enum { PROMISED = 6 << 10, UNTOUCHED = 0x5a };
static char stack[1 << 16];
static char *heap, *value;

/* A thread's first barrier goes deepest: it allocates the thread's record and a buffer. */
static void store(void) {
  *(ref *)heap = value;
}

static void *store_on_own_stack(void *unused) {
  ucontext_t home, fibre;
  getcontext(&fibre);
  fibre.uc_stack =
      (stack_t){.ss_sp = memset(stack, UNTOUCHED, sizeof stack), .ss_size = sizeof stack};
  fibre.uc_link = &home;
  makecontext(&fibre, store, 0);
  swapcontext(&home, &fibre);
  return unused;
}

int main(void) {
  size_t size = 2 * g1wb_region_size();
  heap = aligned_alloc(size, size);
  value = heap + size / 2;
  pthread_t thread;
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}) ||
      pthread_create(&thread, NULL, store_on_own_stack, NULL) || pthread_join(thread, NULL))
    abort();
  size_t used = sizeof stack;
  while (stack[sizeof stack - used] == UNTOUCHED)
    used--;
  printf("%zu bytes\n", used);
  return g1wb_drain(NULL, NULL) != 1 || used > PROMISED;
}
