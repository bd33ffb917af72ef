/* SPDX-License-Identifier: MIT */
/* Some versions of GCC let `mode` replace the annotated type. NOLINT-FILE: GNU extensions. */
// RUN: { %cc -c %s -o /dev/null -fopt-info || true; } 2>&1 | FileCheck %s
// CHECK: {{error: g1wb: another attribute has replaced the annotated type of 'word'|barrier inserted}}
#include <g1wb.h>

typedef unsigned long G1WB_REF __attribute__((mode(pointer))) word;

void set(word *slot, word value) {
  *slot = value;
}
