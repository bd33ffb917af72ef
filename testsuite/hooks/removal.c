/* SPDX-License-Identifier: MIT */
/* The removal rules under barrier=hook, each with the stores that it must leave.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 "-O1 -fstrict-aliasing" -O2 -Os "-O3 -flto" "-O2 -DNO_REMOVAL %arg-elide=off") %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

static volatile int zero, three = 3;

G1WB_YOUNG_ALLOC OPAQUE static struct table *new_table(void) {
  return table_at(10);
}

static OPAQUE void may_collect(void) {
  __asm__ volatile("" ::: "memory");
}

inline __attribute__((always_inline)) void set(value *slot, value v) {
  *slot = v;
}
extern void set(value *slot, value v);

TEST(an_automatic_slot_after_inlining) {
  value local;
  set(&local, 5);
  set(word_at(50), local);
  EXPECT_CALLS(IF_OPTIMISED("lost(50 5)", "lost(-1 5)lost(50 5)"));
}

TEST(a_young_object_and_its_buffers_until_it_may_have_aged) {
  struct table *t = new_table();
  t->small[0] = 5;
  t->items[0] = 6;
  EXPECT_CALLS(IF_OPTIMISED("", "after(@10 11 5)after(@10 110 6)"));
  may_collect();
  t->small[0] = 5;
  EXPECT_CALLS("after(@10 11 5)");
}

TEST(what_it_only_borrows_is_not_young) {
  struct table *t = new_table();
  t->elsewhere[0] = 5;
  EXPECT_CALLS("lost(410 5)");
}

TEST(an_overwritten_store) {
  struct table *t = table_at(10);
  t->small[0] = 5;
  t->small[0] = 6;
  EXPECT_CALLS(IF_OPTIMISED("after(@10 11 6)", "after(@10 11 5)after(@10 11 6)"));
}

TEST(the_collector_may_have_seen_it) {
  struct table *t = table_at(10);
  t->small[0] = 5;
  may_collect();
  t->small[0] = 6;
  t->small[1] = 7;
  EXPECT_CALLS("after(@10 11 5)after(@10 11 6)after(@10 12 7)");
}

static OPAQUE void fill(struct table *t, int count) {
  for (int i = 0; i < count; i++)
    t->items[i] = 5;
}

static OPAQUE void fill_backwards(value *slots, int count) {
  while (count--)
    slots[count] = 5;
}

static OPAQUE void fill_entries(struct entry *entry, int count) {
  for (struct entry *end = entry + count; entry < end; entry++)
    entry->key = 5, entry->item = 6;
}

static OPAQUE void fill_until(value *slots, const char *stops) {
  for (;;) {
    if (*stops++ == 'b')
      return;
    *slots++ = 5;
    if (*stops++ == 'a')
      return;
  }
}

TEST(one_range_for_a_loop) {
  struct table *t = table_at(10);
  const char *each = "after(@10 110 5)after(@10 111 5)after(@10 112 5)";
  fill(t, three);
  EXPECT_CALLS(IF_OPTIMISED("range(@10 110 3)", each));
  fill(t, zero);
  EXPECT_CALLS("");
  fill_backwards(t->items, three - 1);
  EXPECT_CALLS(IF_OPTIMISED("range(@10 110 2)", "after(@10 111 5)after(@10 110 5)"));
  fill_entries(t->index->entries, three - 2);
  EXPECT_CALLS(IF_OPTIMISED("range(@10 310 2)", "after(@10 310 5)after(@10 311 6)"));
  fill_until(t->items, "......b");
  EXPECT_CALLS(IF_OPTIMISED("range(@10 110 3)", each));
  fill_until(t->items, ".....a");
  EXPECT_CALLS(IF_OPTIMISED("range(@10 110 3)", each));
}

static OPAQUE void fill_and_collect(struct table *t, int count) {
  for (int i = 0; i < count; i++, may_collect())
    t->items[i] = 5;
}

static OPAQUE void fill_keys(struct entry *entries, int count) {
  for (int i = 0; i < count; i++)
    entries[i].key = 5;
}

static OPAQUE void fill_some(value *slots, const char *wanted) {
  for (int i = 0; wanted[i]; i++)
    if (wanted[i] == 'x')
      slots[i] = 5;
}

static OPAQUE void fill_tables(struct table **tables, int count) {
  for (int i = 0; i < count; i++)
    tables[i]->items[i] = 5;
}

OPAQUE static void fill_ring(struct table *t, signed char index, int count) {
  while (count--)
    t->items[index++] = 5;
}

TEST(an_index_that_wraps_around) {
  fill_ring(table_at(40), 127, three - 1);
  EXPECT_CALLS("after(@40 267 5)after(@40 12 5)");
}

TEST(loops_that_keep_each_hook) {
  struct table *t = table_at(10);
  fill_and_collect(t, three - 1);
  EXPECT_CALLS("after(@10 110 5)after(@10 111 5)");
  fill_keys(t->index->entries, three - 1);
  EXPECT_CALLS("after(@10 310 5)after(@10 312 5)");
  fill_some(t->items, "x.x");
  EXPECT_CALLS("after(@10 110 5)after(@10 112 5)");
  fill_tables((struct table *[]){t, table_at(20)}, three - 1);
  EXPECT_CALLS("after(@10 110 5)after(@20 121 5)");
}

TEST(a_copied_slot_with_no_owner_may_be_unset) {
  struct entry *entry = word_at(50);
  struct {
    long is_set;
    value item;
  } *event = word_at(60);
  entry->key = 5;
  *event = event[1];
  EXPECT_CALLS("lost(50 5)lost_range(61 1)");
}

TEST(a_member_of_a_union_that_is_no_reference) {
  union {
    value reference;
    struct {
      long number;
      value other;
    } mixed;
    double real;
  } *slot = word_at(50);
  slot->real = three;
  slot->mixed.number = three;
  EXPECT_CALLS("");
  slot->mixed.other = 5;
  EXPECT_CALLS("lost(51 5)");
}
