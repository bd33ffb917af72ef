/* SPDX-License-Identifier: MIT */
/* Young objects reach an old or marked block only through libgc's reallocation, or behind a header.
 */
// REQUIRES: main, libgc
// RUN: %each("" -DGC_DEBUG "-static -w" -flto) pkg-config --static --cflags --libs g1wb-boehm | xargs %plain-cc -O2 $flag %s -o %t && %run %t | FileCheck %s
// CHECK: reallocated: 0 lost
// CHECK: behind a header: 0 lost
// RUN: { pkg-config --cflags --libs g1wb-boehm; echo %arg-barrier=none; } | sed -E 's/--wrap=GC_realloc,|,-u,__wrap_GC_realloc//g; s/--wrap=GC_debug[a-z_]*,//g' | xargs %plain-cc -O2 %s -o %t && %run %t | FileCheck %s --check-prefix=CONTROL
// CONTROL: reallocated: {{[1-9]}}
// CONTROL: behind a header: {{[1-9]}}
#include <gc/gc.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 64, ITEMS = 60 };

struct header {
  int tag, length;
};
static void *blocks[BLOCKS];

static long *new_item(long number) {
  long *item = GC_MALLOC(32);
  item[1] = number;
  return item;
}

static void reuse_what_was_freed(void) {
  for (int i = 0; i < 20000; i++)
    memset(GC_MALLOC(32), 0x55, 32);
}

/* The freed block keeps its mark, and is the next of its size to be given out. */
__attribute__((noinline)) static void replace_by_reallocating(long round) {
  long **scratch = GC_MALLOC(8 * ITEMS * sizeof *scratch);
  for (int i = 0; i < ITEMS; i++)
    scratch[i] = new_item(round);
  GC_FREE(blocks[round % BLOCKS]);
  blocks[round % BLOCKS] = GC_REALLOC(scratch, ITEMS * sizeof *scratch);
}

static long lost_by_reallocation(void) {
  long lost = 0;
  for (long round = 0; round < 300; round++) {
    replace_by_reallocating(round);
    reuse_what_was_freed();
    for (int i = 0; i < ITEMS; i++)
      lost += ((long **)blocks[round % BLOCKS])[i][1] != round;
  }
  return lost;
}

__attribute__((noinline)) static void fill(struct header *header, long *item) {
  memcpy(header + 1, &item, sizeof item);
}

static long lost_behind_headers(void) {
  for (int i = 0; i < BLOCKS; i++)
    blocks[i] = GC_MALLOC(8192);
  GC_gcollect();
  for (int i = 0; i < BLOCKS; i++)
    fill(blocks[i], new_item(i));
  for (int i = 0; i < 50; i++)
    reuse_what_was_freed();
  long lost = 0;
  for (int i = 0; i < BLOCKS; i++)
    lost += (*(long **)((struct header *)blocks[i] + 1))[1] != i;
  return lost;
}

int main(void) {
  GC_INIT();
  printf("reallocated: %ld lost\n", lost_by_reallocation());
  printf("behind a header: %ld lost\n", lost_behind_headers());
  return 0;
}
