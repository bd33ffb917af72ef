/* SPDX-License-Identifier: MIT */
/* The stores that never ran with a reference, in one run and across several. */
// REQUIRES: checker
// RUN: rm -rf %t && mkdir %t && cd %t && %check-cc -O2 %s -o program
// RUN: covered() { G1WB_CHECK_OPTIONS=coverage=$1 %run ./program "${@:2}"; }
// RUN: covered 1 2>&1 | FileCheck %s --check-prefixes=ONE,BOTH
// RUN: covered list && FileCheck %s --check-prefixes=ONE,BOTH --implicit-check-not=coverage.c < list
// RUN: for run in 1 2 3 4; do covered list other & done; wait
// RUN: FileCheck %s --check-prefixes=TWO,BOTH --implicit-check-not=coverage.c < list
// RUN: rm list && covered list && FileCheck %s --check-prefixes=ONE,BOTH < list
// ONE: 3 of 4 reference stores never ran with a reference
// TWO: 2 of 4 reference stores never ran with a reference

// A list of version 1 is continued, and any other file is left alone.
// RUN: printf '%%s\n' '# g1wb-coverage 1: 1 of 1 reference stores never ran with a reference' 'old.c:1:2: node.next in link' > old
// RUN: covered old && grep -x 'old.c:1:2: node.next in link' old && grep '4 of 5' old
// RUN: echo notes > notes && { ! covered notes; } 2>&1 | grep 'notes is no coverage file' && test "$(cat notes)" = notes
#include "Inputs/toy.h"

void never_called(ref owner, ref value) {
  // BOTH: coverage.c:[[@LINE+1]]:15: object.left in never_called
  owner->left = value;
}

int main(int argc, char **argv) {
  ref owner = new_object(), value = new_object();
  barrier_for_all(owner);
  owner->left = value;
  // BOTH: coverage.c:[[@LINE+1]]:16: object.right in main
  owner->right = value->right;
  if (argc > 1)
    // ONE: coverage.c:[[@LINE+1]]:18: object.boxed in main
    owner->boxed = value;

  /* These can hold none. */
  value->left = NULL;
  value->items = (ref *)argv;
  value->real = argc;
  return 0;
}
