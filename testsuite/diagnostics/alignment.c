/* SPDX-License-Identifier: MIT */
/* A type that needs more alignment than a collected object has is refused. NOLINT-FILE: wrong. */
// RUN: not %gc-cc -fsyntax-only -fno-diagnostics-show-caret %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <g1wb/gc.h>
#include <stdlib.h>

struct line {
  _Alignas(64) long count;
};
struct account {
  _Alignas(16) long double rate;
};

static void *allocate(size_t size) {
  return g1wb_gc_alloc(size);
}

static void *allocate_aligned(size_t size, size_t alignment) {
  if (alignment > 16)
    return aligned_alloc(alignment, size);
  return g1wb_gc_alloc(size);
}

void use(struct line **line, struct account **account) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: g1wb: 'struct line' needs an alignment of 64
  *line = g1wb_gc_alloc_bytes(64);
  // CHECK: :[[@LINE+1]]:{{.*}} error: g1wb: 'struct line' needs
  *line = allocate(64);
  *line = allocate_aligned(64, 64);
  *line = aligned_alloc(64, 64);
  *account = allocate(sizeof **account);
}
