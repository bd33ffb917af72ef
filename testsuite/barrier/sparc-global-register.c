/* SPDX-License-Identifier: MIT */
/* The stub's argument goes in %g5, which a program may have taken. NOLINT-FILE: for SPARC only. */
// REQUIRES: sparc, cunit
// RUN: %each(-O0 -O2 -Os "-O2 %arg-slow-path=call" "-O2 %arg-tune=fast") %execute $flag %arg-satb=on -Wno-error
// RUN: %control -Wno-error
// RUN: %cc -O2 %arg-satb=on -w -c %s -o /dev/null -fdump-tree-optimized=stdout | FileCheck %s
register unsigned long program_counter __asm__("g5");

#include "harness.h"

typedef void *G1WB_REF ref;

OPAQUE static unsigned long store(ref *slot, ref value) {
  program_counter = 42;
  *slot = value;
  __asm__ volatile("" : : : "memory");
  return program_counter;
}

TEST(it_survives_the_slow_path) {
  restart_heap(1);
  CU_ASSERT_EQUAL(store(at(1, 0), far_value()), 42);
  EXPECT_LOGGED(at(1, 0));
}

/* This barrier is a call that reads the slot, which only the clobber tells GCC. */
// CHECK-LABEL: store_misaligned
// CHECK: jmpl
// CHECK: "cc", "memory"
struct __attribute__((packed)) packed {
  char tag;
  ref slot;
};
void store_misaligned(struct packed *to, ref value) {
  to->slot = value;
}
