/* SPDX-License-Identifier: MIT */
/* tag=bytes: a store of any type gets a barrier if it could put a part of a reference in place. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O3 %arg-satb=on") %execute $flag %arg-tag=bytes -fno-strict-aliasing
// RUN: %control %arg-tag=bytes -fno-strict-aliasing
#include "harness.h"

struct halves {
  uint32_t low, high;
  short count;
};
struct block {
  char bytes[sizeof(void *)];
};

#define STORE(name, type, statement)                                                               \
  OPAQUE static void store_##name(type *to, const type *from, uintptr_t word) {                    \
    (void)from, (void)word;                                                                        \
    for (size_t i = 0; i * sizeof *to < sizeof word; i++) {                                        \
      statement;                                                                                   \
    }                                                                                              \
  }
#define COVERS(name, type, statement)                                                              \
  STORE(name, type, statement)                                                                     \
  TEST(name) {                                                                                     \
    _Alignas(8) void *words[4] = {far_value()};                                                    \
    store_##name(at(1, 0), (void *)words, (uintptr_t)words[0]);                                    \
    EXPECT_LOGGED(at(1, 0));                                                                       \
  }

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type */
COVERS(bytes, unsigned char, to[i] = from[i])
COVERS(shifted_bytes, unsigned char, to[i] = (unsigned char)(word >> 8 * i))
COVERS(ints, uint32_t, to[i] = from[i])
COVERS(doubles, double, to[i] = from[i])
COVERS(members, struct halves, to->low = from->low)
COVERS(a_struct_of_bytes, struct block, to[i] = from[i])

STORE(constant, char, to[i] = 'a')
STORE(sum, int, to[i] = from[i] + 1)
STORE(product, double, to[i] = from[i] * 2)
STORE(small_member, struct halves, to->count = from->count)
/* NOLINTEND(bugprone-macro-parentheses) */

TEST(near_misses) {
  store_constant(at(1, 0), at(2, 0), 0);
  store_sum(at(1, 0), at(2, 0), 0);
  store_product(at(1, 0), at(2, 0), 0);
  store_small_member(at(1, 0), at(2, 0), 0);
  store_bytes(at(3, 0), at(2, 0), 0);
  EXPECT_LOGGED(at(3, 0));
}
