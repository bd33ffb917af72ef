/* SPDX-License-Identifier: MIT */
/* What a finding says, as text and as JSON, and how it is suppressed. */
// REQUIRES: checker
// RUN: %each(-O0 -O2) %check-cc $flag %s -o %t && not %run %t 2>&1 | FileCheck %s
// RUN: check() { G1WB_CHECK_OPTIONS=$1 %run %t 2>%t.err; } && count() { grep -c ': g1wb-check: ' %t.err; }
#include "Inputs/toy.h"

static inline void set_left(ref owner, ref value) {
  // CHECK: report.c:[[@LINE+1]]:15: g1wb-check: the store to object.left in set_left has no write barrier
  owner->left = value;
  // CHECK-NEXT: owner: toy 0x
  // CHECK-NEXT: value: toy 0x
  // CHECK-NEXT: called from:
}

TOY_FUNCTION void careful(ref owner) {
  ref value = new_object();
  set_left(owner, value);
  barrier(owner, value);
}

TOY_FUNCTION void careless(ref owner) {
  // CHECK-NEXT: #1 careless {{.*}}report.c:[[@LINE+1]]
  set_left(owner, new_object());
}

static void both(ref owner) {
  careful(owner);
  // CHECK-NEXT: #2 both {{.*}}report.c:[[@LINE+1]]
  careless(owner);
}

TOY_FUNCTION void outer(ref owner) {
  // CHECK-NEXT: #3 outer {{.*}}report.c:[[@LINE+1]]
  both(owner);
  // CHECK: the collector could have run at:
  // CHECK-NEXT: #1 outer {{.*}}report.c:[[@LINE+1]]
  safepoint();
  // CHECK: the barrier never ran
}

TOY_FUNCTION void early(ref owner, ref value) {
  barrier(owner, value);
  owner->items = calloc(1, sizeof(ref));
  safepoint();
  // CHECK: report.c:[[@LINE+3]]:19: g1wb-check: the store to object.items[] in early has its write barrier too early
  // CHECK: the barrier came too early
  // CHECK-NEXT: #1 early {{.*}}report.c:[[@LINE-5]]
  owner->items[0] = value;
}

TOY_FUNCTION void late(ref owner, ref value) {
  // CHECK: report.c:[[@LINE+1]]:16: g1wb-check: the store to object.right in late has no write barrier
  owner->right = value;
  safepoint();
  // CHECK: but too late
  // CHECK-NEXT: #1 late {{.*}}report.c:[[@LINE+1]]
  barrier(owner, value);
}

int main(void) {
  ref owner = new_object();
  for (int i = 0; i < 3; i++)
    outer(owner);
  early(owner, new_object());
  late(owner, new_object());
  return 0;
}
// CHECK-NEXT: {{^}}g1wb-check: 3 findings

// The exit status.
// RUN: %each("66 " "7 exitcode=7" "0 exitcode=0") status=0; check "${flag#* }" || status=$?; test $status = ${flag% *} && test $(count) = 3
// RUN: status=0; check halt_on_error=1:exitcode=9 || status=$?; test $status = 9 && test $(count) = 1

// A suppression matches anywhere in the stack. The file may come from any editor.
// RUN: %each(set_left careless 'out*' report.c:10 ./report.c:10:15 check/report.c:10 check/report.c:35) printf '\357\273\277# why\r\n\r\n %%s \r\n' "$flag" > %t.txt && ! check suppressions=%t.txt && test $(count) = 2
// RUN: %each(careful port.c:10 report.c:11) echo $flag > %t.txt && ! check suppressions=%t.txt && test $(count) = 3
// RUN: echo main > %t.txt && check suppressions=%t.txt && test ! -s %t.err

// JSON, in a file for each process. The sample is of version 1, and its members must stay.
// RUN: rm -rf %t.logs && mkdir %t.logs && cd %t.logs && ! check "log_path='a:b':format=json" && test ! -s %t.err
// RUN: jq -sc '[.[0] | .version, .line, .member, .owner, .barrier, .callers[0].function, .collection[0].function], map(.type), .[1].barrier' a:b.[0-9]* | FileCheck %s --check-prefix=JSON
// JSON: [1,10,"object.left","toy","never","careless","outer"]
// JSON-NEXT: ["finding","finding","finding","late-barrier","summary"]
// JSON-NEXT: "early"
// RUN: members() { jq -r '.type as $type | paths | map(strings) | $type + " " + join(".")' "$@" | sort -u; }
// RUN: test -z "$(comm -23 <(members %S/Inputs/findings-v1.json) <(members a:b.*))"

// The plugin's report names a slot in the same way.
// RUN: %check-cc -O2 -fopt-info -c %s -o %t.o 2>&1 | grep -F 'inserted (check) for object.items[] in early'
