/* SPDX-License-Identifier: MIT */
/* The check after a call, and the exit. */
// REQUIRES: stubs
// RUN: %cc -O2 -fno-pie -fno-reorder-blocks-and-partition -c %s -o %t.o && %objdump %t.o | FileCheck %s --check-prefixes=CHECK,%family
// RUN: %cc -O2 -c %s -o %t.o %arg-earlyret=off && %plain-cc -O2 -DG1WB_WITHOUT_PLUGIN -c %s -o %t.plain.o && cmp %t.o %t.plain.o
#include <g1wb.h>

int work(void);
void release(const int *held);

// CHECK:       work
// x86-NOT:     call
// x86:         cmp{{[lq]}} $0x0,
// x86-NEXT:    g1wb_return_requests
// x86:         jne
// sparc-NOT:   {{call|membar}}
// sparc:       {{ldx?}} [
// sparc-NEXT:  g1wb_return_requests
// sparc:       {{brnz|bne}}
// CHECK:       release
// CHECK:       {{ret|rett}}
// CHECK:       g1wb_current_thread
// CHECK:       g1wb_earlyret_claim
// CHECK:       release
// CHECK:       g1wb_earlyret_redeem
G1WB_EARLYRET int guarded(void) {
  __attribute__((cleanup(release))) const int held = 1;
  return work() + held;
}
