/* SPDX-License-Identifier: MIT */
/* A hook gets the state of the VM that stores, in a program with two.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -Og -O2 "-O3 -flto") %execute $flag %arg-barrier=hook
// RUN: %control
#include "Inputs/trace.h"

#include <setjmp.h>

typedef uintptr_t G1WB_REF value;
typedef struct G1WB_STATE vm {
  const char *name;
} vm;

struct G1WB_OBJECT cell {
  vm *home;
  value slots[2];
};

struct parser {
  vm *state;
};

static vm first = {"first"}, second = {"second"}, looked_up = {"looked_up"};

G1WB_HOOK(default, after) static void after(vm *state, struct cell *owner, void *slot, value v) {
  record(state->name, owner, slot, v);
}

G1WB_HOOK(default, state) static vm *state_of(struct cell *owner) {
  return owner->home;
}

static OPAQUE struct cell *cell_at(size_t number) {
  struct cell *cell = word_at(number);
  cell->home = &looked_up;
  return cell;
}

OPAQUE void set(struct cell *cell, vm *state __attribute__((unused)), value v) {
  cell->slots[0] = v;
}

TEST(from_a_parameter) {
  set(cell_at(10), &first, 5);
  set(cell_at(20), &second, 6);
  EXPECT_CALLS("first(@10 11 5)second(@20 21 6)");
}

static __attribute__((noinline)) void put(value *slot, value v) {
  *slot = v;
}

static void put_last(struct cell *cell, value v) {
  put(&cell->slots[1], v);
}

OPAQUE void set_last(vm *state __attribute__((unused)), struct cell *cell, value v) {
  put_last(cell, v);
}

TEST(from_the_callers_of_a_helper) {
  set_last(&first, cell_at(10), 5);
  set_last(&second, cell_at(20), 6);
  EXPECT_CALLS("first(@10 12 5)second(@20 22 6)");
}

OPAQUE const char *parse(struct parser *parser, struct cell *cell) {
  vm *state = parser->state;
  cell->slots[0] = 5;
  return state->name;
}

TEST(from_a_local) {
  parse(&(struct parser){&second}, cell_at(10));
  EXPECT_CALLS("second(@10 11 5)");
}

static OPAQUE void jump(jmp_buf to) {
  longjmp(to, 1);
}

OPAQUE void protect(vm *state __attribute__((unused))) {
  jmp_buf handler;
  if (!setjmp(handler))
    jump(handler);
  cell_at(10)->slots[0] = 5;
}

TEST(after_a_longjmp) {
  protect(&second);
  EXPECT_CALLS("second(@10 11 5)");
}

OPAQUE void with_none(struct cell *cell) {
  cell->slots[0] = 5;
}

OPAQUE void with_two(vm *from, vm *to, struct cell *cell) {
  cell->slots[0] = from == to ? 5 : 6;
}

OPAQUE const char *with_a_replaced_one(vm *state __attribute__((unused)), struct parser *parser,
                                       struct cell *cell) {
  state = parser->state;
  cell->slots[0] = 7;
  return state->name;
}

TEST(none_is_guessed) {
  with_none(cell_at(10));
  with_two(&first, &second, cell_at(20));
  EXPECT_CALLS("looked_up(@10 11 5)looked_up(@20 21 6)");
  with_a_replaced_one(&first, &(struct parser){&second}, cell_at(10));
  EXPECT_CALLS("looked_up(@10 11 7)");
}

OPAQUE void with_a_known_one(vm *state, struct cell *cell) {
  state = state ? state : &second;
  cell->slots[0] = 5;
}

TEST(nor_where_the_parameter_has_a_default) {
  with_a_known_one(NULL, cell_at(10));
  EXPECT_CALLS("looked_up(@10 11 5)");
}

static vm *current;

OPAQUE static vm *open_first(void) {
  return &first;
}

OPAQUE static void choose_second(vm **place) {
  *place = &second;
}

OPAQUE static void switch_parser(struct parser *parser) {
  choose_second(&parser->state);
}

OPAQUE void with_a_global(struct cell *cell) {
  if (!current)
    current = open_first();
  cell->slots[0] = !current;
  choose_second(&current);
  cell->slots[1] = 6;
}

OPAQUE void with_its_address_taken(vm *state, struct cell *cell) {
  choose_second(&state);
  cell->slots[0] = 5;
}

TEST(a_variable_is_read_at_the_store) {
  with_a_global(cell_at(10));
  with_its_address_taken(&first, cell_at(20));
  EXPECT_CALLS("first(@10 11 0)second(@10 12 6)second(@20 21 5)");
}

OPAQUE void with_two_loads(struct parser *parser, struct cell *cell) {
  cell->slots[0] = *parser->state->name;
  switch_parser(parser);
  cell->slots[1] = *parser->state->name;
}

OPAQUE void with_only_a_test(struct parser *parser, struct cell *cell) {
  if (!parser->state)
    switch_parser(parser);
  cell->slots[0] = 5;
}

OPAQUE void with_a_constant_too(vm *state, struct cell *cell) {
  set(cell, state, 5);
  set(cell, &second, 6);
  cell->slots[0] = 7;
}

TEST(a_member_counts_as_it_was_last_used) {
  with_two_loads(&(struct parser){&first}, cell_at(10));
  EXPECT_CALLS("first(@10 11 102)second(@10 12 115)");
  with_only_a_test(&(struct parser){NULL}, cell_at(10));
  EXPECT_CALLS("looked_up(@10 11 5)");
  with_a_constant_too(&first, cell_at(10));
  EXPECT_CALLS("first(@10 11 5)second(@10 11 6)looked_up(@10 11 7)");
}
