/* SPDX-License-Identifier: MIT */
/* Atomic operations that write a reference. NOLINT-FILE: clang has other rules for these builtins.
 */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto") %reported $flag -latomic
// RUN: %control -latomic
#include "harness.h"

#include <stdatomic.h>

typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
#define ORDER __ATOMIC_SEQ_CST

/* The operation finds `old` in the slot and puts `v` there. Only the new value may count. */
static void check_operation(void (*operation)(void *slot, ref old, ref v)) {
  void **slot = at(1, 1024);
  void *near = at(1, 0);
  *slot = near;
  operation(slot, near, far_value());
  CU_ASSERT_PTR_EQUAL(*slot, far_value());
  EXPECT_LOGGED(slot);
  operation(slot, far_value(), near);
  CU_ASSERT_PTR_EQUAL(*slot, near);
  EXPECT_NOTHING_LOGGED();
}

#define ATOMIC(name, type, statement)                                                              \
  OPAQUE static void do_##name(void *raw, ref old, ref v) {                                        \
    type *p = raw;                                                                                 \
    word change = (word)v - (word)old;                                                             \
    (void)p, (void)change;                                                                         \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    check_operation(do_##name);                                                                    \
  }

/* clang-format off */
ATOMIC(assignment, _Atomic ref, *p = v)                                       // wb: slot
ATOMIC(assignment_through_cast, void, *(_Atomic ref *)raw = v)                // wb: slot
ATOMIC(compound_assignment, _Atomic word, *p += change)                       // wb: slot
ATOMIC(c11_store, _Atomic ref, atomic_store(p, v))                            // wb: slot
ATOMIC(c11_exchange, _Atomic ref, atomic_exchange(p, v))                      // wb: slot
ATOMIC(c11_compare, _Atomic ref, atomic_compare_exchange_strong(p, &old, v))  // wb: slot
ATOMIC(c11_fetch_add, _Atomic word, atomic_fetch_add(p, change))              // wb: slot
ATOMIC(store_n, ref, __atomic_store_n(p, v, ORDER))                           // wb: slot
ATOMIC(store_through_cast, void, __atomic_store_n((ref *)raw, v, ORDER))      // wb: slot
ATOMIC(store_generic, void, __atomic_store((ref *)raw, &v, ORDER))            // wb: slot
ATOMIC(store_as_plain, ref, __atomic_store_n((void **)p, v, ORDER))           // wb: slot
ATOMIC(exchange_n, ref, (void)!__atomic_exchange_n(p, v, ORDER))              // wb: slot
ATOMIC(compare_n, ref, __atomic_compare_exchange_n(p, &old, v, 0, ORDER, ORDER)) // wb: slot
ATOMIC(xor_fetch, word, __atomic_xor_fetch(p, (word)old ^ (word)v, ORDER))    // wb: slot
ATOMIC(load_into, ref, __atomic_load(&v, p, ORDER))                           // wb: slot
ATOMIC(exchange_into, ref, __atomic_exchange(&v, &old, p, ORDER))             // wb: slot
ATOMIC(expected_value, ref, __atomic_compare_exchange_n(&v, p, old, 0, ORDER, ORDER)) // wb: slot
ATOMIC(test_and_set, ref, (void)!__sync_lock_test_and_set(p, v))              // wb: slot
ATOMIC(bool_swap, ref, __sync_bool_compare_and_swap(p, old, v))               // wb: slot
ATOMIC(value_swap, ref, (void)!__sync_val_compare_and_swap(p, old, v))        // wb: slot
ATOMIC(fetch_and_add, word, __sync_fetch_and_add(p, change))                  // wb: slot
ATOMIC(sub_and_fetch, word, __sync_sub_and_fetch(p, -change))                 // wb: slot
/* clang-format on */

OPAQUE static void do_what_needs_none(ref *slot, long *counter, _Atomic ref *atomic, ref v) {
  __atomic_store_n(counter, (long)v, ORDER);
  __atomic_store_n(slot, NULL, ORDER); // wb: null
  __sync_lock_release(slot);           // wb: null
  G1WB_RAW_STORE(*atomic, v);          // wb: raw-store
}

OPAQUE static void raw_with_atomic_operand(ref *raw, ref *logged, ref v) {
  G1WB_RAW_STORE(raw[(__atomic_store_n(logged, v, ORDER), 0)], v); // wb: slot raw-store
}

TEST(a_raw_store_excuses_only_itself) {
  raw_with_atomic_operand(at(1, 0), at(2, 0), far_value());
  EXPECT_LOGGED(at(2, 0));
}

TEST(a_swap_that_fails_writes_nothing) {
  void **slot = at(1, 0);
  *slot = far_value();
  do_compare_n(slot, NULL, far_value());
  do_bool_swap(slot, NULL, far_value());
  do_value_swap(slot, NULL, far_value());
  do_what_needs_none(at(2, 0), at(3, 0), at(4, 0), far_value());
  EXPECT_NOTHING_LOGGED();
  do_value_swap(slot, far_value(), far_value());
  EXPECT_LOGGED(slot);
}

struct __attribute__((aligned(2 * sizeof(ref)))) versioned {
  long version;
  ref top;
};
struct triple {
  ref a, b, c;
};

OPAQUE static void store_versioned(_Atomic struct versioned *to, ref v) {
  *to = (struct versioned){1, v}; // wb: slot
}

OPAQUE static void exchange_triples(struct triple *to, struct triple *new, struct triple *old) {
  __atomic_exchange(to, new, old, ORDER); // wb: slot slot slot slot slot slot
}

OPAQUE static bool swap_triples(struct triple *to, struct triple *old, struct triple *new) {
  return __atomic_compare_exchange(to, old, new, 0, 0, 0); // wb: slot slot slot slot slot slot
}

TEST(structs_of_any_size) {
  store_versioned(at(1, 0), far_value());
  EXPECT_LOGGED(at(1, 0));

  struct triple *to = at(2, 0), *other = at(3, 0), filled = {NULL, NULL, far_value()};
  exchange_triples(to, &filled, other);
  EXPECT_LOGGED(&to->c);
  CU_ASSERT_FALSE(swap_triples(to, other, &filled));
  EXPECT_LOGGED(&other->c);
  CU_ASSERT_TRUE(swap_triples(to, other, &filled));
  EXPECT_LOGGED(&to->c);
  exchange_triples(to, &(struct triple){0}, other);
  EXPECT_LOGGED(&other->c);
}
