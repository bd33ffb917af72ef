/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: clang-tidy is not given OpenMP. */
// REQUIRES: cunit, native
// RUN: %each(-O0 -O2 "-O3 -flto" "-O2 %arg-satb=on %arg-earlyret=all %arg-tag=all") %execute $flag -fopenmp
// RUN: %control -fopenmp
#include "harness.h"

#include <string.h>

typedef uintptr_t G1WB_REF word;
struct pair {
  word first, second;
};

OPAQUE static struct pair twice(word v) {
  return (struct pair){v, v};
}

TEST(parallel_regions) {
  word *slots = at(1, 0), v = (word)far_value();
  struct pair *pair = at(2, 0);
#pragma omp parallel num_threads(3)
  {
#pragma omp for simd
    for (int i = 0; i < 1000; i++)
      slots[i] = v;
#pragma omp single
#pragma omp task firstprivate(v)
    slots[1000] = v;
  }
  EXPECT_RANGE_LOGGED(slots, 1001 * sizeof *slots);

#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    *pair = twice(v);
#pragma omp section
    memcpy((word *)at(3, 0), &v, sizeof v);
  }
  EXPECT_LOGGED(pair, at(3, 0));
}

TEST(atomic_directives) {
  word *written = at(1, 0), *updated = at(2, 0), *captured = at(3, 0), v = (word)far_value();
#pragma omp parallel num_threads(2)
  {
#pragma omp atomic write
    *written = v;
#pragma omp atomic
    *updated |= v;
  }
  EXPECT_LOGGED(written, updated);
#pragma omp atomic read
  *captured = *written;
  EXPECT_LOGGED(captured);
}
