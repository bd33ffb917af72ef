/* SPDX-License-Identifier: MIT */
/* Stores through a G1WB_ROOTS pointer run no hook, and those beside them do.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O3 -flto") %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/tables.h"

struct frame {
  value *G1WB_ROOTS registers;
  value *upvalues;
};

static volatile int yes = 1, no, two = 2;

static OPAQUE struct frame *new_frame(void) {
  static struct frame frame;
  frame = (struct frame){word_at(50), word_at(60)};
  return &frame;
}

TEST(through_a_member) {
  struct frame *frame = new_frame();
  struct table *t = table_at(10);
  value *top = frame->registers + two;
  *top++ = 5;
  memmove(top, frame->registers, two * sizeof *top);
  t->items[0] = top[-1];
  frame->upvalues[0] = 6;
  EXPECT_CALLS("after(@10 110 5)lost(60 6)");
}

OPAQUE void pop(struct table *t, value *G1WB_ROOTS result, value *other) {
  *result = t->items[0];
  *other = 5;
  t->items[0] = 6;
}

TEST(through_a_parameter) {
  pop(table_at(10), word_at(50), word_at(60));
  EXPECT_CALLS("lost(60 5)after(@10 110 6)");
}

static inline void move(value *to, value v) {
  *to = v;
}

static __attribute__((noinline)) void move_apart(value *to, value v) {
  *to = v;
}

TEST(in_helpers) {
  struct frame *frame = new_frame();
  struct table *t = table_at(10);
  move(frame->registers, 5);
  move(t->items, 6);
  move_apart(frame->registers + 1, 7);
  move_apart(frame->upvalues, 8);
  EXPECT_CALLS("after(@10 110 6)lost(60 8)");
}

TEST(a_choice_between_roots_and_an_object) {
  struct frame *frame = new_frame();
  struct table *t = table_at(10);
  *(yes ? frame->registers : t->items) = 5;
  *(no ? frame->registers : t->items) = 6;
  EXPECT_CALLS("after(@10 110 6)");
}

TEST(an_object_that_a_register_holds_is_no_root) {
  struct frame *frame = new_frame();
  frame->registers[0] = (value)table_at(10);
  ((struct table *)frame->registers[0])->small[0] = 5;
  *(value *)frame->registers[0] = 6;
  EXPECT_CALLS("after(@10 11 5)lost(10 6)");
}
