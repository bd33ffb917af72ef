/* SPDX-License-Identifier: MIT */
/* A static function gets the owner from its callers, whether or not it is inlined.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -Og "-O2 -g -fcompare-debug" "-O3 -flto" "-O2 -fprofile-arcs -fprofile-dir=/dev/null") %execute $flag %arg-barrier=hook
// RUN: %reported -O0 %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

static volatile int one = 1;

static inline void put(value *slots, int i, value v) {
  slots[i] = v; // wb: fallback
}

static OPAQUE void put_entry(struct index *index, int i, value v) {
  index->entries[i].item = v; // wb: hook
}

static __attribute__((noinline)) void put_twice(value *first, value *second, value v) {
  put(first, 0, v);
  put(second, 0, v);
}

TEST(each_call_has_its_own_owner) {
  struct table *t = table_at(10), *u = table_at(20);
  put(t->items, 1, 5);
  put(u->small, 1, 6);
  put_entry(u->index, 1, 7);
  EXPECT_CALLS("after(@10 111 5)after(@20 22 6)after(@20 323 7)");
  put_twice(t->items, u->items, 8);
  EXPECT_CALLS("after(@10 110 8)after(@20 120 8)");
}

TEST(a_caller_with_no_owner_does_not_spoil_the_others) {
  struct table *t = table_at(10);
  value local = 0;
  put_twice(t->elsewhere, t->items, 5);
  put_twice(&local, t->items, 6);
  CU_ASSERT_EQUAL(local, 6);
  EXPECT_CALLS("lost(410 5)after(@10 110 5)after(@10 110 6)");
}

static __attribute__((noinline)) void alternate(value *first, value *second, int rounds) {
  if (!rounds)
    return;
  *first = rounds; // wb: hook
  alternate(second, first + 1, rounds - 1);
}

TEST(through_recursion) {
  alternate(table_at(10)->items, table_at(20)->items, 3 * one);
  EXPECT_CALLS("after(@10 110 3)after(@20 120 2)after(@10 111 1)");
}

static struct entry *entry_of(struct table *t, int i) {
  return i < 0 ? NULL : t->index->entries + i;
}

static value *either(struct table *t, struct table *u) {
  return one ? u->items : t->items;
}

value *never_returns(void) {
  __builtin_abort();
}

TEST(through_a_result) {
  struct table *t = table_at(10), *u = table_at(20);
  entry_of(t, one)->key = 5; // wb: hook
  *either(t, u) = 6;         // wb: fallback
  EXPECT_CALLS("after(@10 312 5)lost(120 6)");
}

void exported(value *slot) {
  *slot = 5; // wb: fallback
}

static void called_back(value *slot) {
  *slot = 6; // wb: fallback
}

static void variadic(value *slot, ...) {
  *slot = 7; // wb: fallback
}

TEST(other_callers_cannot_be_seen) {
  struct table *t = table_at(10), *u = table_at(20);
  void (*volatile callback)(value *) = called_back;
  exported(t->items);
  called_back(t->items + 1);
  callback(u->items);
  variadic(t->items + 2, 0);
  EXPECT_CALLS("lost(110 5)lost(111 6)lost(120 6)lost(112 7)");
}

static void put_in_place_of(value *slot, struct table *other) {
  if (one)
    slot = other->items;
  *slot = 5; // wb: hook
}

TEST(the_parameter_is_changed) {
  put_in_place_of(table_at(10)->items, table_at(20));
  EXPECT_CALLS("after(@20 120 5)");
}
