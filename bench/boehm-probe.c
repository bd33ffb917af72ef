/* SPDX-License-Identifier: MIT */
/* A library to preload into any program on libgc, which does all its work inside allocations. At
   exit it prints the longest pause in ms, the heap in MB, and how libgc finds dirty pages. */
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <dlfcn.h>
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

/* Reading the clock is a system call, so a "pause" spans this many allocations. */
enum { ALLOCATIONS_IN_A_SPAN = 256 };

static double longest_span;

static void count_allocation(void) {
  static unsigned long allocations;
  static double span_began;
  if (allocations++ % ALLOCATIONS_IN_A_SPAN)
    return;
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  double now = 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
  if (span_began > 0 && now - span_began > longest_span)
    longest_span = now - span_began;
  span_began = now;
}

#define COUNTED(function)                                                                          \
  void *function(size_t size, int kind) {                                                          \
    static void *(*real)(size_t, int);                                                             \
    if (!real)                                                                                     \
      real = (void *(*)(size_t, int))dlsym(RTLD_NEXT, #function);                                  \
    count_allocation();                                                                            \
    return real(size, kind);                                                                       \
  }

/* GC_malloc calls the first, and g1wb-boehm the second. */
COUNTED(GC_malloc_kind)
COUNTED(GC_malloc_kind_global)

static const char *dirty_pages(void) {
  struct sigaction fault;
  sigaction(SIGSEGV, NULL, &fault);
  if (!GC_is_incremental_mode())
    return "none";
  if (fault.sa_handler != SIG_DFL)
    return "mprotect";
  return GC_get_manual_vdb_allowed() ? "manual" : "soft-dirty";
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "probe: %.1f %.0f %s\n", longest_span, (double)GC_get_heap_size() / 1e6,
          dirty_pages());
}
