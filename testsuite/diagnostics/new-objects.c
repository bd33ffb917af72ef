/* SPDX-License-Identifier: MIT */
/* What G1WB_NEW and g1wb_gc_malloc refuse. NOLINT-FILE: it is wrong on purpose. */
// RUN: not %typed-gc-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %typed-gc-cc -DMALLOC -c %s -o %t.o 2>&1 | grep 'g1wb_gc_malloc needs a barrier on every store'
// RUN: not %cc %arg-satb=on -c %s -o %t.o 2>&1 | grep 'the unit is not built with g1wb-gcc --gc=typed'
// RUN: not g1wb-gcc --gc=fast -c %s 2>&1 | grep 'give --gc or --gc=typed'
#include <g1wb/gc.h>

struct line {
  _Alignas(64) char bytes[64];
};
struct __attribute__((packed)) message {
  char kind;
  char *text;
};
struct __attribute__((packed)) odd {
  char *text;
  char kind;
};
struct text {
  int length;
  char letters[];
};

void allocate(void **results, int count) {
#ifdef MALLOC
  results[0] = g1wb_gc_malloc(8);
#endif
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate 'struct line': it needs more than the alignment of 16
  results[1] = G1WB_NEW(struct line);
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate 'struct message': a pointer in 'text' is not aligned
  results[2] = G1WB_NEW(struct message);
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate an array of 'struct odd'
  results[3] = G1WB_NEW_ARRAY(struct odd, count);
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate 'struct text': it has a flexible array member
  results[4] = G1WB_NEW_ARRAY(struct text, count);
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate 'struct odd': it is no struct that ends in an array
  results[5] = G1WB_NEW_FLEXIBLE(struct odd, count);
  // CHECK: [[#@LINE+1]]:{{.*}} error: g1wb: cannot allocate {{.*}}: it has no constant size
  results[6] = G1WB_NEW(long[count]);
}
