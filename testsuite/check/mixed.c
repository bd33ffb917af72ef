/* SPDX-License-Identifier: MIT */
/* A unit in C++ is compiled and named as unchecked, and its exceptions work. */
// REQUIRES: checker, main
// RUN: cc="g1wb-gcc --check-barriers=%S/Inputs/toy-description.h -O2 -Wall -Wextra -Werror"
// RUN: $cc -c %S/Inputs/throwing.cc -o %t.o 2>&1 | grep 'throwing.cc: note: g1wb: this unit is not C'
// RUN: $cc -fexceptions %s %t.o -o %t && %S/compare-findings %s %t
// RUN: $cc -DCAREFUL %s %t.o -o %t && %t 2>&1 | FileCheck %s --implicit-check-not=g1wb
// CHECK: g1wb-check: {{.*}}throwing.cc is not C, so its stores were not checked
#include "Inputs/toy.h"

void store_and_call(void (*function)(void)) {
  ref owner = new_object(), value = new_object();
  owner->left = value; // FOUND
#ifdef CAREFUL
  barrier(owner, value);
#endif
  function();
  barrier(owner, value);
}
