/* SPDX-License-Identifier: MIT */
/* tag=bytes: a store of any type gets a barrier if it could put a part of a reference in place. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O3 %arg-satb=on") %execute $flag %arg-tag=bytes -fno-strict-aliasing
// RUN: %control %arg-tag=bytes -fno-strict-aliasing
#include "harness.h"

#include <string.h>

struct halves {
  uint32_t low, high;
  short count;
};
struct byte {
  unsigned char value;
};
struct field {
  uintptr_t address : sizeof(void *) * 8 - 4;
};
struct block {
  char bytes[sizeof(void *)];
};

OPAQUE static struct block block_at(const struct block *from) {
  return *from;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type */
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

COVERS(bytes, unsigned char, to[i] = from[i])
COVERS(shifted_bytes, unsigned char, to[i] = (unsigned char)(word >> 8 * i))
COVERS(ints, uint32_t, to[i] = from[i])
COVERS(doubles, double, to[i] = from[i])
COVERS(members, struct halves, to->low = from->low)
COVERS(a_struct_of_bytes, struct block, to[i] = from[i])
COVERS(a_result, struct block, to[i] = block_at(from))
COVERS(small_members, struct byte, to[i].value = from[i].value)
COVERS(decoded_bytes, unsigned char, to[i] = (unsigned char)(from[i] / 16 * 16 + from[i] % 16))
COVERS(a_bit_field, struct field, to->address = word / 8)
COVERS(atomic_bytes, char, __atomic_store_n(&to[i], from[i], __ATOMIC_RELAXED))
COVERS(fill_bytes, char, memset(&to[i], from[i], 1))
COVERS(a_copy_to_doubles, double, memcpy(to, from, sizeof *to))
COVERS(an_output, struct block, __asm__ volatile("" : "=m"(*to)))

STORE(constant, char, to[i] = 'a')
STORE(count, struct halves, to->count++)
STORE(truth, int, to[i] = from[i] > 1)
STORE(product, double, to[i] = from[i] * 2)
STORE(atomic_count, short, __atomic_fetch_add(to, 1, __ATOMIC_RELAXED))
/* NOLINTEND(bugprone-macro-parentheses) */

TEST(near_misses) {
  store_constant(at(1, 0), at(2, 0), 0);
  store_count(at(1, 0), at(2, 0), 0);
  store_truth(at(1, 0), at(2, 0), 0);
  store_product(at(1, 0), at(2, 0), 0);
  store_atomic_count(at(1, 0), at(2, 0), 0);
  store_bytes(at(3, 0), at(2, 0), 0);
  EXPECT_LOGGED(at(3, 0));
}
