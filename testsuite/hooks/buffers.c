/* SPDX-License-Identifier: MIT */
/* Giving an object a buffer runs a hook, so filling a new one needs none.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O3 -flto") %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

static volatile int yes = 1, no;

G1WB_BUFFER_ALLOC OPAQUE static void *new_buffer(void) {
  return word_at(50);
}

static OPAQUE value *resized(value *items) {
  return unknown(items) + 8;
}

TEST(a_resized_or_shared_buffer) {
  struct table *t = table_at(10), *u = table_at(20);
  t->items = resized(t->items);
  u->items = t->items;
  u->index->entries = t->index->entries;
  EXPECT_CALLS("buffer(@10)buffer(@20)buffer(@20)");
}

TEST(no_other_buffer_is_given) {
  struct table *t = table_at(10), *u = table_at(20);
  t->items++;
  t->items += yes;
  t->index = NULL;
  t->elsewhere = u->items;
  EXPECT_CALLS("");
  t->items = u->items + 1;
  EXPECT_CALLS("buffer(@10)");
}

TEST(a_copy_of_the_holder_gives_its_buffer_too) {
  struct table *t = table_at(10), *u = table_at(20);
  *t->index = *u->index;
  EXPECT_CALLS("buffer(@10)");
}

TEST(the_holder_has_no_certain_owner) {
  unknown(table_at(10)->index)->entries = word_at(50);
  EXPECT_CALLS("lost_buffer(211)");
}

TEST(a_new_buffer_is_filled_and_then_given) {
  struct table *t = table_at(10);
  value *items = new_buffer();
  items[0] = 5;
  t->items = items;
  items[1] = 6;
  EXPECT_CALLS("buffer(@10)after(@10 51 6)");
}

TEST(it_may_have_been_given) {
  struct table *t = table_at(10);
  value *items = new_buffer();
  if (yes)
    t->items = items;
  items[0] = 5;
  EXPECT_CALLS("buffer(@10)lost(50 5)");
}

TEST(it_is_given_in_an_earlier_round) {
  struct table *t = table_at(10);
  value *items = new_buffer();
  for (int i = no; i <= yes; i++) {
    items[i] = 5;
    t->items = items;
  }
  EXPECT_CALLS("lost(50 5)buffer(@10)lost(51 5)buffer(@10)");
}

static void give(struct table *t, value *items) {
  t->items = items;
}

TEST(a_helper_gives_it) {
  struct table *t = table_at(10);
  value *items = new_buffer();
  give(t, items);
  items[0] = 5;
  EXPECT_CALLS("buffer(@10)lost(50 5)");
}

TEST(it_is_kept_where_no_hook_sees_it) {
  struct table *t = table_at(10);
  value *items = new_buffer();
  items[0] = 5;
  t->elsewhere = items;
  EXPECT_CALLS("lost(50 5)");
}

TEST(a_buffer_that_moves_to_another_object) {
  struct table *t = table_at(10), *u = table_at(20);
  value *items = t->items;
  u->items = items;
  items[0] = 5;
  EXPECT_CALLS("buffer(@20)after(@20 110 5)");
}

static void steal(struct table *to, struct table *from) {
  to->items = from->items;
  from->items = NULL;
}

TEST(it_moves_through_another_pointer) {
  struct table *t = table_at(10), *u = table_at(20);
  value *items = t->items, *small = t->small;
  items[0] = 5;
  steal(u, t);
  items[1] = 6;
  *small = 7;
  u->items[2] = 8;
  EXPECT_CALLS("after(@10 110 5)buffer(@20)lost(111 6)after(@10 11 7)after(@20 112 8)");
}

TEST(its_holder_moves) {
  struct table *t = table_at(10), *u = table_at(20);
  struct entry *entries = t->index->entries;
  u->index = t->index;
  entries->key = 5;
  EXPECT_CALLS("buffer(@20)lost(310 5)");
}

TEST(it_is_only_lent) {
  struct table *t = table_at(10), *u = table_at(20);
  value *items = t->items;
  u->items = items;
  u->items = NULL;
  items[0] = 5;
  EXPECT_CALLS("buffer(@20)lost(110 5)");
}
