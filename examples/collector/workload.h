/* SPDX-License-Identifier: MIT */
/* The command line and the closing line that the workloads share. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "gc.h"

#include <stdio.h>
#include <stdlib.h>

/* Starts the collector, and returns the size of the work: from 1 to `largest`. */
static inline long start_workload(int argc, char **argv, long size, long largest) {
  struct gc_options options = {.heap_size = 256 << 20, .nursery_size = 2 << 20};
  for (int i = 1; i < argc; i++) {
    char *end;
    if (strcmp(argv[i], "--stress") == 0) {
      options.at_every_allocation = true;
      options.heap_size = 64 * g1wb_region_size();
    } else if (strcmp(argv[i], "--only-full") == 0) {
      options.only_full = true;
    } else if ((size = strtol(argv[i], &end, 10)) < 1 || size > largest || *end) {
      fprintf(stderr, "usage: %s [--stress] [--only-full] [SIZE, from 1 to %ld]\n", argv[0],
              largest);
      exit(2);
    }
  }
  gc_init(options);
  return size;
}

static inline int finish_workload(const char *name, bool correct) {
  printf("%s: %s after %zu minor and %zu full collections, with %zu cards drained\n", name,
         correct ? "correct" : "WRONG", gc_counts.minor, gc_counts.full, gc_counts.cards);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
