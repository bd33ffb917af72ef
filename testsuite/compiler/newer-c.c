/* SPDX-License-Identifier: MIT */
/* What GCC 15 adds: a `counted_by` array has its owner, and a `musttail` call may get a barrier. */
// UNSUPPORTED: gcc-11, gcc-12, gcc-13, gcc-14
// RUN: %each(-O0 -O2 "-O2 -fsanitize=bounds") %cc $flag %arg-barrier=hook -DHOOKS -c %s -o %t.o
// RUN: %each(-O0 -O2) %cc $flag %arg-satb=on -c %s -o %t.o
// RUN: %each(-O0 -O2) %cc $flag %arg-barrier=check %arg-tag=words %arg-description=%S/../check/Inputs/toy-description.h -include g1wb/check.h -c %s -o %t.o
#include "../check/Inputs/toy.h"

#include <g1wb.h>
#include <stdlib.h>
#include <string.h>

#if __has_attribute(counted_by) && __has_attribute(musttail)

typedef struct vector *G1WB_REF value;
struct G1WB_OBJECT vector {
  size_t length;
  value items[] __attribute__((counted_by(length)));
};

#ifdef HOOKS
G1WB_HOOK(default, after) void stored(struct vector *owner, void *slot, value v);
G1WB_HOOK(default, after_range) void copied(void *begin, size_t size);
#endif

void set(struct vector *vector, size_t i, value v) {
  vector->items[i] = v;
}

void *allocate(size_t size) {
  __attribute__((musttail)) return malloc(size);
}

G1WB_YOUNG_ALLOC value new_vector(size_t length);

value make(size_t length) {
  __attribute__((musttail)) return new_vector(length);
}

void *copy(value *to, const void *from, size_t size) {
  __attribute__((musttail)) return memmove(to, from, size);
}

#endif
