/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: wrong on purpose. */
// RUN: not %cc -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret %arg-barrier=hook 2>&1 | FileCheck %s --implicit-check-not=error:
#include <g1wb.h>
#include <string.h>

typedef void *G1WB_REF_IN(absent) absent;
typedef void *G1WB_REF_IN(wrong) wrong;
typedef void *G1WB_REF_IN(owned) owned;

struct G1WB_OBJECT table {
  owned *G1WB_BORROWED array;
  owned own[20];
};

G1WB_HOOK(wrong, after) void takes_an_int(void *slot, char value);
G1WB_HOOK(owned, after) void takes_the_owner(struct table *owner, void *slot, void *value);

void stores(absent *a, wrong *w, struct table *t, void *v) {
  // CHECK: :[[@LINE+2]]:{{.*}} error: g1wb: this store needs a hook of set 'absent', and none is declared
  // CHECK-NEXT: note: declare a function with 'G1WB_HOOK(absent, after)'
  *a = v;
  // CHECK: :[[@LINE+2]]:{{.*}} error: g1wb: hook 'takes_an_int', which this store needs, has the wrong signature
  // CHECK-NEXT: note: it should be 'void f(
  *w = v;
  t->own[1] = v;
  // CHECK: :[[@LINE+2]]:{{.*}} error: g1wb: hook 'takes_the_owner' takes the owning object, which is not certain
  // CHECK-NEXT: note: {{.*}}G1WB_HOOK(owned, owner)
  t->array[1] = v;
  // CHECK: :[[@LINE+1]]:{{.*}} error: g1wb: this write needs the 'after_range' hook of set 'owned'
  memcpy(t->own, v, sizeof t->own);
}
