/* SPDX-License-Identifier: MIT */
/* One source for each way to allocate. Define LIBGC, MIMALLOC, PLAIN, TYPED or TRACED. A workload's
   objects with references are of the type `struct node`, or are arrays of `reference`. Its
   arguments are THREADS and SCALE, which multiplies what it keeps. It prints a checksum, its
   longest stall in milliseconds, and how many operations it has done. */
#ifndef MEMORY_H
#define MEMORY_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef LIBGC
#define GC_THREADS
#include <gc/gc.h>
#define NEW_BYTES GC_MALLOC_ATOMIC
#define NEW_WORDS GC_MALLOC
#elif defined MIMALLOC
#include <mimalloc.h>
#define NEW_BYTES mi_malloc
#define NEW_WORDS(size) ((size) <= MI_SMALL_SIZE_MAX ? mi_malloc_small(size) : mi_zalloc(size))
#define FREE mi_free
#else
#include <g1wb/gc.h>
#define NEW_BYTES g1wb_gc_alloc_bytes
#define NEW_WORDS g1wb_gc_malloc
#endif

#ifndef FREE
#define FREE(object) (void)(object)
#endif

#if defined TYPED || defined TRACED
#define REF G1WB_REF
#define NEW_ARRAY(count) g1wb_gc_alloc_slots(count)
#else
#define REF
#define NEW_ARRAY(count) NEW_WORDS((count) * sizeof(void *))
#endif
typedef void *REF reference;

/* A workload names its type with this, after defining it. */
#ifdef TRACED
#define NEW_NODE() g1wb_gc_alloc(sizeof(struct node))
#define USES_NODES                                                                                 \
  static void trace(void *node, g1wb_gc_visitor *visit, void *data) {                              \
    G1WB_VISIT_SLOTS((struct node *)node, visit, data);                                            \
  }                                                                                                \
  __attribute__((constructor)) static void start(void) {                                           \
    g1wb_gc_init(&(struct g1wb_gc_config){.trace = trace});                                        \
  }
#define WAIT(function, argument) g1wb_gc_blocking(function, argument)
#else
#define USES_NODES
#define WAIT(function, argument) function(argument)
#ifdef TYPED
#define NEW_NODE() G1WB_NEW(struct node)
#else
#define NEW_NODE() NEW_WORDS(sizeof(struct node))
#endif
#endif

/* A stall is the time between two readings, which are a few hundred operations apart. */
struct watch {
  double last, longest;
};

__attribute__((noinline, unused)) static void read_watch(struct watch *watch) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  double now = (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
  if (watch->last != 0 && now - watch->last > watch->longest)
    watch->longest = now - watch->last;
  watch->last = now;
}

static inline int argument(int argc, char **argv, int number) {
  return number < argc ? (int)strtol(argv[number], NULL, 10) : 1;
}

static inline int report(int64_t checksum, double longest_stall, int64_t operations) {
  return printf("%lld %.2f %lld\n", (long long)checksum, longest_stall, (long long)operations) < 0;
}

static inline int64_t random_below(int64_t limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)(state >> 33) % limit;
}

/* Its first word is its length. One word in each cache line is written. */
static inline int64_t *new_numbers(int64_t count, int64_t value) {
  int64_t *numbers = NEW_BYTES((size_t)(count + 1) * sizeof *numbers);
  numbers[0] = count;
  for (int64_t i = 1; i <= count; i += 8)
    numbers[i] = value;
  return numbers;
}

#endif
