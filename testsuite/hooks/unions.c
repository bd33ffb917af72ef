/* SPDX-License-Identifier: MIT */
/* A write to one member of a union runs the `before_range` hook of the slots in the others. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

struct G1WB_OBJECT array {
  union {
    value only;
    long size;
    value *G1WB_OWNED items;
  };
  value *G1WB_OWNED apart;
};

G1WB_HOOK(default, before_range)
static inline void dropping(void *owner, void *begin, size_t size) {
  record("dropping", owner, begin, size / sizeof(value));
}

OPAQUE void grow(struct array *array, value *items) {
  array->size = 1;
  array->items = items;
  array->items = NULL;
  array->apart = items;
}

TEST(a_buffer_takes_the_place_of_a_reference) {
  grow(word_at(10), word_at(50));
  EXPECT_CALLS("dropping(@10 10 1)dropping(@10 10 1)buffer(@10)dropping(@10 10 1)buffer(@10)");
}
