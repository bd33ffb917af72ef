/* SPDX-License-Identifier: MIT */
/* Types whose slots are in doubt, and misplaced G1WB_ROOTS. NOLINT-FILE: it is wrong on purpose. */
// clang-format off
// RUN: not %cc -Wno-error -c %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %cc -DMISPLACED -c %s -o /dev/null 2>&1 | grep -c "'G1WB_ROOTS' belongs right after" | grep -x 2
#include <g1wb/gc.h>

typedef struct node *G1WB_REF ref;
struct cell { int tag; struct { union { ref pair; long number; } as; } body; };
struct vector { long length; ref items[]; };
struct closure { long count; ref values[1]; };
struct __attribute__((packed)) tight { char tag; ref next; };
struct G1WB_ROOTS machine { ref code, stack[4]; };
void take(void **);

#ifdef MISPLACED
typedef struct cell G1WB_ROOTS late;
G1WB_ROOTS long number;
#endif

void trace(void *object, g1wb_gc_visitor *visit, void *data, struct machine *vm, int n) {
  // CHECK: :[[@LINE+2]]:{{.*}} error: g1wb: cannot visit the slots of 'struct cell': 'body.as' has a union whose members may differ
  // CHECK: note: find out which member is in use
  G1WB_VISIT_SLOTS((struct cell *)object, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 'items' is a flexible array
  G1WB_VISIT_SLOTS((struct vector *)object, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: g1wb: only one element of 'values' is visited
  G1WB_VISIT_SLOTS((struct closure *)object, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} it is packed
  G1WB_VISIT_SLOTS((struct tight *)object, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 'void': it is incomplete
  G1WB_VISIT_SLOTS(object, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 'struct node': it is incomplete
  G1WB_VISIT_SLOTS(vm->code, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} it is an array, and no pointer
  G1WB_VISIT_SLOTS(vm->stack, visit, data);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} or of variable length
  G1WB_VISIT_SLOTS((ref(*)[n])object, visit, data);

  /* These need no barrier, so there is no warning. */
  visit((void **)&((struct vector *)object)->items[n], data);
  take((void **)&vm->code);
}
