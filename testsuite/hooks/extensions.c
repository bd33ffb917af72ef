/* SPDX-License-Identifier: MIT */
/* Owners through the parts of GNU C that change how functions are made or left.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -Og -O2 "-O2 -fexceptions -fnon-call-exceptions") %execute $flag -fopenmp-simd -Wno-clobbered %arg-barrier=hook
// RUN: %cc -O2 -fopenmp -DTHREADS -Wno-clobbered %arg-barrier=hook -c %s -o %t.o
// RUN: %control -fopenmp-simd -Wno-clobbered
#include "Inputs/tables.h"

#include <setjmp.h>

typedef uintptr_t G1WB_REF_IN(forced) forced;
struct G1WB_OBJECT box {
  forced *G1WB_OWNED items;
};

G1WB_HOOK(forced, after)
__attribute__((always_inline)) static inline void forced_inline(void *owner, void *slot, forced v) {
  record("forced", owner, slot, v);
}

static volatile int two = 2;

__attribute__((always_inline)) static inline void put(forced *slot, forced v) {
  *slot = v;
}

TEST(hooks_and_helpers_that_are_always_inlined) {
  struct box *box = (struct box *)table_at(10);
  G1WB_RAW_STORE(box->items, word_at(50));
  put(box->items + 1, 5);
  EXPECT_CALLS("forced(@10 51 5)");
}

TEST(a_nested_function) {
  struct table *t = table_at(10);
  void set(value * slot, value v) {
    *slot = v;
    t->items[1] = v;
  }
  set(t->items, 5);
  EXPECT_CALLS("after(@10 110 5)after(@10 111 5)");
}

static jmp_buf handler;

OPAQUE static void leave(void) {
  longjmp(handler, 1);
}

TEST(a_pointer_that_crosses_a_longjmp_has_no_owner) {
  struct table *t = table_at(10);
  value *slot = t->items + two;
  if (setjmp(handler) == 0)
    leave();
  *slot = 5;
  t->items[0] = 6;
  EXPECT_CALLS("lost(112 5)after(@10 110 6)");
}

TEST(nor_has_one_that_is_merged_by_a_computed_goto) {
  static void *const labels[] = {&&first, &&second, &&third};
  struct table *t = table_at(10), *u = table_at(20);
  value *slot = t->items;
  goto *labels[two];
first:
  slot++;
third:
  *slot = 5;
  slot = u->items;
  goto *labels[two - 1];
second:
  *slot = 6;
  EXPECT_CALLS("lost(110 5)after(@20 120 6)");
}

TEST(in_a_loop_of_openmp) {
  struct table *t = table_at(10);
  int count = two - 1;
#ifdef THREADS
#pragma omp parallel for
#else
#pragma omp simd
#endif
  for (int i = 0; i < count; i++) {
    t->items[i] = 5;
    through_assembly(t);
  }
  EXPECT_CALLS("after(@10 110 5)");
}
