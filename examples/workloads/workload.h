/* SPDX-License-Identifier: MIT */
/* The command line and the closing line that the workloads share. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <g1wb/gc.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Starts the collector, and returns the size of the work: from 1 to `largest`. */
static inline long start_workload(int argc, char **argv, long size, long largest,
                                  struct g1wb_gc_config config) {
  char *end = "";
  char *heap_end = "";
  if (argc > 1)
    size = strtol(argv[1], &end, 10);
  if (argc > 2)
    config.heap_size = strtoul(argv[2], &heap_end, 10) << 20;
  if (argc > 3 || size < 1 || size > largest || *end || *heap_end) {
    fprintf(stderr, "usage: %s [SIZE, from 1 to %ld] [HEAP, in MiB]\n", argv[0], largest);
    exit(2);
  }
  if (g1wb_gc_init(&config) != 0)
    exit(EXIT_FAILURE);
  return size;
}

static inline void *or_exit(void *object) {
  if (!object) {
    fputs("the heap is full\n", stderr);
    exit(EXIT_FAILURE);
  }
  return object;
}

static inline uint32_t next_random(uint32_t *state) {
  *state = *state * 1664525 + 1013904223;
  return *state >> 8;
}

static inline int finish_workload(const char *name, bool correct) {
  printf("%s: %s after %lu young, %lu mixed and %lu full collections; longest pause %.2f ms\n",
         name, correct ? "correct" : "WRONG",
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_YOUNG_COLLECTIONS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_MIXED_COLLECTIONS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_FULL_COLLECTIONS),
         (double)g1wb_gc_read_counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS) / 1e6);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
