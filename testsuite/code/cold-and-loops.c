/* SPDX-License-Identifier: MIT */
/* Cold code is compact, and a copying loop becomes memmove again. */
// REQUIRES: stubs
// RUN: %cc -O2 -fno-pie -c %s -o %t.o && %objdump %t.o | FileCheck %s
#include <g1wb.h>

typedef void *G1WB_REF ref;

// CHECK-LABEL: <shift>:
// CHECK: memmove
// CHECK: g1wb_post_slots
void shift(ref *slots, long count) {
  for (long i = 0; i < count; i++)
    slots[i] = slots[i + 1];
}

// CHECK-LABEL: <rarely>:
// CHECK-NOT: g1wb_card_table
// CHECK: g1wb_post_slot
__attribute__((cold)) void rarely(ref *slot, void *value) {
  *slot = value;
}
