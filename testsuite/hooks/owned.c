/* SPDX-License-Identifier: MIT */
/* G1WB_OWNED: the owner is followed within a function, and never guessed.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -Og -O2 "-O3 -flto" "-Os -fexceptions") %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

#include <setjmp.h>

static volatile int yes = 1, no, two = 2;

TEST(through_arithmetic_and_locals) {
  struct table *t = table_at(10);
  t->items[1] = 5;
  value *last = t->items + two, *copy = last;
  *(copy + 1) = 6;
  *(value *)((char *)G1WB_UNCHECKED(last) + 2 * sizeof(value)) = 7;
  EXPECT_CALLS("after(@10 111 5)after(@10 113 6)after(@10 114 7)");
  memmove(t->items + 1, t->items, two * sizeof(value));
  EXPECT_CALLS("range(@10 111 2)");
}

TEST(through_a_choice) {
  struct table *t = table_at(10), *u = table_at(20);
  (yes ? t->items : t->small)[0] = 5;
  (no ? t->items : t->small)[0] = 6;
  (no ? t->items : u->items)[0] = 7;
  (yes ? t : u)->items[1] = 8;
  EXPECT_CALLS("after(@10 110 5)after(@10 11 6)after(@20 120 7)after(@10 111 8)");
}

TEST(a_choice_may_have_no_owner_on_one_side) {
  struct table *t = table_at(10);
  value local = 0;
  for (int side = 0; side < 3; side++) {
    value *slot = side == 0 ? t->items : side == 1 ? t->elsewhere : &local;
    *slot = 5;
  }
  CU_ASSERT_EQUAL(local, 5);
  EXPECT_CALLS("after(@10 110 5)lost(410 5)");
}

TEST(through_nested_members) {
  struct table *t = table_at(10);
  struct index *index = t->index;
  struct entry *entry = &index->entries[two], pair = {6, 7};
  entry->item = 5;
  index->entries[0] = pair;
  EXPECT_CALLS("after(@10 315 5)after(@10 310 6)after(@10 311 7)");
}

TEST(through_an_embedded_header) {
  struct vector {
    struct header header;
    value first;
    value *G1WB_OWNED rest;
  } *vector = word_at(10);
  vector->first = 5;
  vector->rest = word_at(50);
  vector->rest[1] = 6;
  EXPECT_CALLS("after(@10 11 5)buffer(@10)after(@10 51 6)");
}

TEST(a_pointer_keeps_the_owner_that_it_was_loaded_from) {
  struct table *t = table_at(10), *u = table_at(20);
  value *first = t->items;
  t = u;
  *first = 5;
  t->items[0] = 6;
  EXPECT_CALLS("after(@10 110 5)after(@20 120 6)");
}

TEST(a_loop_may_change_the_owner) {
  struct table *tables[] = {table_at(10), table_at(20), table_at(30)};
  value *slot = tables[0]->items;
  for (int i = 1; i <= two; i++) {
    *slot = i;
    slot = tables[i]->items;
  }
  EXPECT_CALLS("after(@10 110 1)after(@20 120 2)");
}

TEST(no_owner_is_guessed) {
  struct table *t = table_at(10), copy = *t;
  t->elsewhere[0] = 5;
  unknown(t->items)[0] = 6;
  unknown(t->index)->entries[0].key = 7;
  copy.items[1] = 8;
  EXPECT_CALLS("lost(410 5)lost(110 6)lost(310 7)lost(111 8)");
  memmove(t->elsewhere + 1, t->elsewhere, two * sizeof(value));
  EXPECT_CALLS("lost_range(411 2)");
}

static OPAQUE void point_elsewhere(value **pointer) {
  *pointer = word_at(70);
}

TEST(a_local_whose_address_is_taken_may_have_changed) {
  value *slot = table_at(10)->items;
  point_elsewhere(&slot);
  *slot = 5;
  EXPECT_CALLS("lost(70 5)");
}

static OPAQUE void jump(jmp_buf to) {
  longjmp(to, 1);
}

TEST(in_a_function_with_setjmp) {
  static jmp_buf again;
  struct table *volatile t = table_at(10);
  if (!setjmp(again)) {
    t->items[0] = 5;
    t = table_at(20);
    jump(again);
  }
  t->items[0] = 6;
  EXPECT_CALLS("after(@10 110 5)after(@20 120 6)");
}
