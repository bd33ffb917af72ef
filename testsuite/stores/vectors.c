/* SPDX-License-Identifier: MIT */
/* A vector of an annotated word. GCC moves the annotation from the element to the vector. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %control
#include "harness.h"

typedef uintptr_t G1WB_REF value;
typedef value pair __attribute__((vector_size(2 * sizeof(value))));

OPAQUE static void copy(pair *to, const pair *from) {
  *to = *from;
}

TEST(each_element_of_a_copy) {
  copy(at(1, 0), &(pair){0, (value)far_value()});
  EXPECT_LOGGED(at(1, 0));
}

OPAQUE static void set(pair *first, pair *second, int index, value v) {
  (*first)[1] = v;
  (*second)[index] = v;
}

TEST(one_element) {
  set(at(1, 0), at(2, 0), 1, (value)far_value());
  EXPECT_LOGGED(at(1, 0), at(2, 0));
}
