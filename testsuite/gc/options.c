/* SPDX-License-Identifier: MIT */
/* G1WB_GC_OPTIONS. The program prints the MiB that fit in its heap, and the young collections that
   8 MiB of garbage take. */
// RUN: %plain-gc-cc -O2 %s -o %t && ulimit -c 0
// RUN: with() { G1WB_GC_OPTIONS=$1 %run %t "${@:2}"; }
// RUN: %each(heap_size=32M heap_size=33554432 HEAP_SIZE=32mib $' heap_size=32768k\r\n' heap_size=0.03125GB "threads=0,heap_size=1g:heap_size=32m threads=8") with "$flag" | grep -x '25 MiB, [3-4] collections'
// RUN: with heap_size=32M configured | grep '^25 MiB' && with '' configured | grep '^[56] MiB'
// RUN: with heap_size=32M:nursery_size=256K | grep -x '25 MiB, 3[0-2] collections'
// RUN: refused() { { ! with "$1"; } 2>&1 | grep -F "g1wb-gc: $2"; }
// RUN: refused heap=1g "G1WB_GC_OPTIONS: unknown option 'heap'; there are heap_size,"
// RUN: refused 'heap_size = 1g' "G1WB_GC_OPTIONS: 'heap_size' is not of the form key=value"
// RUN: %each(-1 12x 1.5 1e9 0x100000 '' M 1MM %%n) refused heap_size=$flag "G1WB_GC_OPTIONS: heap_size is '$flag', which is no size"
// RUN: refused nursery_size=99999999999t "G1WB_GC_OPTIONS: nursery_size is '99999999999t', which is beyond"
// RUN: refused threads=two "G1WB_GC_OPTIONS: threads is 'two', which is no number"
// RUN: %each(0.5 0.5ms 500US .0005s) with heap_size=32M,pause_goal=$flag | grep ', 1[5-7] collections'
// RUN: %each(0 -1 5min ms '') refused pause_goal=$flag "G1WB_GC_OPTIONS: pause_goal is '$flag', which is no time"
// RUN: refused heap_size=512 "heap_size is 512, and must be at least"
#include <g1wb/gc.h>

#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1 && g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = 8 << 20}) != 0)
    return 1;
  for (int i = 0; i < 8192; i++)
    g1wb_gc_malloc(1024 - 8);
  int collections = (int)g1wb_gc_read_counter(G1WB_GC_YOUNG_COLLECTIONS), count = 0;
  void *volatile list = NULL;
  for (void **next; (next = g1wb_gc_malloc(1 << 20)); list = next, count++)
    *next = list;
  printf("%d MiB, %d collections\n", count, collections);
}
