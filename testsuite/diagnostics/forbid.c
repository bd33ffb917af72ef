/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: wrong on purpose. */
// RUN: %each(-O0 -O2 "-O2 -flto") not %cc $flag -c %s -o /dev/null -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=confused
// RUN: %cc -O2 -flto -fPIC -DUNIT=1 -c %s -o %t.1.o && %cc -O2 -flto -fPIC -DUNIT=2 -c %s -o %t.2.o
// RUN: not %cc -O2 -flto -r %t.1.o %t.2.o -flinker-output=nolto-rel -o %t 2>&1 | FileCheck %s --check-prefix=LINKED
#include <g1wb.h>

typedef void *G1WB_REF ref;
extern ref *slot;
void elsewhere(void *value);

#if UNIT == 1
// LINKED: error: g1wb: {{.*}} 'handler': handler -> elsewhere
G1WB_FORBID_BARRIER void handler(void *value) {
  elsewhere(value);
}
#elif UNIT == 2
void elsewhere(void *value) {
  *slot = value;
}
#else
static void inner(void *value) {
  *slot = value;
}

static void middle(void *value, int depth) {
  if (depth)
    middle(value, depth - 1);
  inner(value);
}

// CHECK: :[[@LINE+5]]:{{.*}} error: g1wb: a write barrier is reached from 'G1WB_FORBID_BARRIER' function 'handler': handler -> middle -> inner
// CHECK-NEXT: note: 'handler' calls 'middle'
// CHECK-NEXT: note: 'middle' calls 'inner'
// CHECK-NEXT: :[[@LINE-12]]:{{.*}} note: the barrier is in 'inner'
G1WB_FORBID_BARRIER void handler(void *value) {
  middle(value, 2);
}

G1WB_FORBID_BARRIER void innocent(void *value) {
  ref local = value;
  *slot = NULL;
  G1WB_RAW_STORE(*slot, local);
  elsewhere(value);
  __builtin_memcpy(value, slot, 64);
}
#endif
