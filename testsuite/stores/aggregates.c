/* SPDX-License-Identifier: MIT */
/* Copies of structs and unions, and writes through one member of a union. NOLINT-FILE: GNU
   extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto") %reported $flag
// RUN: %control
#include "harness.h"

typedef struct node *G1WB_REF ref;

struct pair {
  ref first, second;
};
struct nested {
  long before;
  struct {
    struct pair pair;
  } inner;
  char gap[1100];
  ref last;
};
struct __attribute__((packed)) packed {
  char tag;
  ref slot;
};
struct large {
  long length;
  ref slots[400];
};
struct large_packed {
  struct packed items[100];
};
struct plain {
  struct node *pointer;
  long numbers[4];
};
union value {
  ref reference;
  uintptr_t bits;
  void *pointer;
  double real;
  char flag;
  unsigned char bytes[sizeof(ref)];
};
union object {
  struct {
    long tag;
    ref slot;
  } boxed;
  struct {
    long tag;
    void *plain;
  } other;
};

#define COPY(name, type)                                                                           \
  OPAQUE static void name(type *to, const type *from) {                                            \
    *to = *from;                                                                                   \
  }

COPY(copy_pair, struct pair)                 // wb: slot slot
COPY(copy_nested, struct nested)             // wb: slot slot slot
COPY(copy_packed, struct packed)             // wb: slot
COPY(copy_large, struct large)               // wb: range
COPY(copy_large_packed, struct large_packed) // wb: range
COPY(copy_union, union value)                // wb: slot
COPY(copy_plain, struct plain)

TEST(each_card_of_a_nested_struct) {
  struct nested *to = at(1, 1024 - offsetof(struct nested, inner.pair.second));
  copy_nested(to, &(struct nested){.inner.pair = {far_value(), far_value()}, .last = far_value()});
  EXPECT_LOGGED(&to->inner.pair.first, &to->inner.pair.second, &to->last);
  copy_nested(to, &(struct nested){.before = -1, .inner.pair = {at(1, 0), far_value()}});
  EXPECT_LOGGED(&to->inner.pair.second);
  copy_plain(at(1, 0), &(struct plain){.pointer = far_value()});
  EXPECT_NOTHING_LOGGED();
}

TEST(a_copy_within_one_region_filters_on_the_value) {
  struct pair *from = at(1, 4096), *to = at(1, 0);
  G1WB_RAW_STORE(*from, ((struct pair){NULL, far_value()})); // wb: raw-store
  copy_pair(to, from);
  EXPECT_LOGGED(&to->second);
}

TEST(packed_slots) {
  copy_packed(at(1, 1022), &(struct packed){1, far_value()});
  EXPECT_LOGGED(at(1, 1023));
  struct large_packed many;
  for (int i = 0; i < 100; i++)
    many.items[i] = (struct packed){1, far_value()};
  copy_large_packed(at(1, 1001), &many);
  EXPECT_RANGE_LOGGED(at(1, 1001), sizeof many);
}

OPAQUE static void set_packed(struct packed *to, ref v) {
  to->slot = v; // wb: slot
}

TEST(a_packed_member) {
  set_packed(at(1, 1024), far_value());
  EXPECT_LOGGED(at(1, 1025));
}

TEST(a_struct_larger_than_a_card) {
  struct large from = {0}, *to = at(1, 512);
  for (int i = 0; i < 400; i++)
    from.slots[i] = i % 3 ? at(1, 8) : NULL;
  from.slots[1] = from.slots[200] = from.slots[399] = far_value();
  copy_large(to, &from);
  EXPECT_LOGGED(&to->slots[1], &to->slots[200], &to->slots[399]);
}

OPAQUE static struct pair make_pair(ref v) {
  g1wb_drain(NULL, NULL);
  return (struct pair){v, v};
}

OPAQUE static struct nested make_nested(ref v) {
  struct nested result = {.inner.pair.first = v};
  g1wb_drain(NULL, NULL);
  result.last = v; // wb: automatic
  return result;
}

OPAQUE static void store_results(struct pair *small, struct nested *big, ref v) {
  if (small)
    *small = make_pair(v); // wb: slot slot
  else
    *big = make_nested(v); // wb: slot slot slot
}

TEST(results_in_registers_and_through_a_hidden_slot) {
  struct pair *small = at(1, 1024 - sizeof(ref));
  struct nested *big = at(2, 0);
  store_results(small, NULL, far_value());
  EXPECT_LOGGED(&small->first, &small->second);
  store_results(NULL, big, far_value());
  EXPECT_LOGGED(&big->inner.pair.first, &big->last);
}

OPAQUE static void store_literal(struct pair *to, ref v) {
  *to = (struct pair){NULL, v}; // wb: null slot
}

OPAQUE static void clear_large(struct large *to) {
  *to = (struct large){0}; // wb: null
}

TEST(compound_literals) {
  struct pair *to = at(1, 1024 - sizeof(ref));
  store_literal(to, far_value());
  clear_large(at(2, 0));
  EXPECT_LOGGED(&to->second);
}

OPAQUE static void copy_variable_size(void *to, void *from, int length) {
  struct row {
    ref slots[length];
  };
  *(struct row *)to = *(struct row *)from; // wb: range
}

TEST(a_struct_of_variable_size) {
  ref from[300] = {[299] = far_value()};
  copy_variable_size(at(1, 0), from, 300);
  EXPECT_LOGGED(at(1, 299 * sizeof(ref)));
}

OPAQUE static void store_member(union value *to, int member, ref v) {
  if (member == 0)
    to->reference = v; // wb: slot
  else if (member == 1)
    to->bits = (uintptr_t)v; // wb: slot
  else if (member == 2)
    to->pointer = v; // wb: slot
  else
    for (volatile size_t i = 0; i < sizeof v; i++)
      to->bytes[i] = ((unsigned char *)&v)[i]; // wb: range
}

OPAQUE static void store_no_reference(union value *value, union object *object, long number) {
  value->real = (double)number; // wb: null
  value->flag = (char)number;   // wb: null
  object->other.tag = number;
}

OPAQUE static void store_overlapping_member(union object *object, void *v) {
  object->other.plain = v; // wb: slot
}

TEST(every_member_that_overlaps_a_slot) {
  union value *to = at(1, 0);
  union object *object = at(2, 0);
  for (int member = 0; member < 4; member++) {
    store_member(to, member, far_value());
    EXPECT_LOGGED(to);
  }
  store_no_reference(to, object, (long)far_value());
  EXPECT_NOTHING_LOGGED();
  copy_union(to, &(union value){.reference = far_value()});
  store_overlapping_member(object, far_value());
  EXPECT_LOGGED(to, &object->boxed.slot);
}
