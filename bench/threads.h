/* SPDX-License-Identifier: MIT */
/* What the programs of threads.sh share. */
#ifndef BENCH_THREADS_H
#define BENCH_THREADS_H

#include <g1wb.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

typedef char *G1WB_REF ref;

/* Linked with -static -Wl,--wrap=syscall, this leaves a refiner only an ordinary fence. */
#ifdef WITHOUT_MEMBARRIER
long __wrap_syscall(long number, ...) {
  (void)number;
  atomic_thread_fence(memory_order_seq_cst);
  return 0;
}
#endif

static inline void require(int error, const char *what) {
  if (error) {
    errno = error;
    perror(what);
    exit(2);
  }
}

static inline char *create_heap(size_t size) {
  size_t region = g1wb_region_size();
  char *heap = mmap(NULL, size + region, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(heap == MAP_FAILED ? errno : 0, "mmap");
  heap += -(uintptr_t)heap % region;
  require(g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}), "g1wb_init");
  return heap;
}

static cpu_set_t processors;

__attribute__((constructor)) static void find_processors(void) {
  sched_getaffinity(0, sizeof processors, &processors);
}

/* Threads that share a processor take turns, and never race. */
static inline void keep_to_processor(int rank) {
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET(cpu, &processors) && rank-- == 0) {
      cpu_set_t one;
      CPU_ZERO(&one);
      CPU_SET(cpu, &one);
      sched_setaffinity(0, sizeof one, &one);
    }
}

static inline double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline uint64_t next_random(uint64_t *state) {
  return *state = *state * 6364136223846793005U + 1442695040888963407U;
}

#endif
