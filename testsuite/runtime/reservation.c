/* SPDX-License-Identifier: MIT */
/* The cards of a large heap take memory only where it is written, and are clean everywhere. */
// REQUIRES: cunit, x86-64
// RUN: %execute -O2
// RUN: %control
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

typedef void *G1WB_REF ref;

static size_t resident_bytes(void) {
  char line[128], *second;
  FILE *file = fopen("/proc/self/statm", "r");
  CU_ASSERT_FATAL(file && fgets(line, sizeof line, file));
  fclose(file);
  strtoul(line, &second, 10);
  return strtoul(second, NULL, 10) * (size_t)getpagesize();
}

OPAQUE static void store(ref *slot, void *value) {
  *slot = value;
}

TEST(an_untouched_reservation_of_256_gib) {
  enum { STORES = 100 };
  size_t region = g1wb_region_size(), size = ((size_t)256 << 30) + 3 * region;
  char *reserved = mmap(NULL, size + region, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CU_ASSERT_FATAL(reserved != MAP_FAILED);
  char *heap = reserved + (-(uintptr_t)reserved & (region - 1));
  g1wb_shutdown();
  size_t before = resident_bytes();
  CU_ASSERT_FATAL(g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}) == 0);
  CU_ASSERT(resident_bytes() - before < (size_t)4 << 20);

  /* All but the last have the same place in their mapping of the file, and must not share it. */
  for (size_t i = 0; i < STORES; i++)
    store((ref *)(heap + (i << 31)), &before);
  store((ref *)(heap + size) - 1, &before);
  CU_ASSERT_EQUAL(g1wb_drain(NULL, NULL), STORES + 1);
  g1wb_shutdown();
  munmap(reserved, size + region);
}

TEST(a_process_that_may_write_no_file) {
  size_t region = g1wb_region_size(), size = (size_t)1 << 30;
  char *heap = aligned_alloc(region, size);
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  g1wb_shutdown();
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
  int error = g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size});
  setrlimit(RLIMIT_FSIZE, &usual);
  CU_ASSERT_FATAL(error == 0);
  store((ref *)(heap + size) - 1, &usual);
  CU_ASSERT_EQUAL(g1wb_drain(NULL, NULL), 1);
  g1wb_shutdown();
  free(heap);
}
