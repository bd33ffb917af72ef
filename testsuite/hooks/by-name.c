/* SPDX-License-Identifier: MIT */
/* A source with no annotation, and a description that has them all. That works through a system
   header, and through a precompiled one.
   NOLINT-FILE: the description brings the test's macros. */
// REQUIRES: cunit
// RUN: described=--insert-barriers=%S/Inputs/named/description.h
// RUN: %each(-O0 -O2 "-O2 -flto" -save-temps=obj) %execute $flag $described -I%S/Inputs/named
// RUN: %execute -O2 $described -isystem %S/Inputs/named
// RUN: %control $described -I%S/Inputs/named
// RUN: mkdir -p %t.pch && echo '#include <runtime.h>' >%t.pch/all.h
// RUN: described="-O2 -fplugin-arg-g1wb-barrier=hook -I%S/Inputs/named -fplugin-arg-g1wb-annotations=%S/Inputs/named/description.h"
// RUN: sed -i '1i #include <g1wb/describe.h>' %t.pch/all.h
// RUN: %cc $described -c %t.pch/all.h -o %t.pch/all.h.gch && echo '#error' >%t.pch/all.h
// RUN: %execute $described -Winvalid-pch -include %t.pch/all.h
#include <runtime.h>

#include <collector.h>

struct cursor {
  value *place, *other;
};

OPAQUE void fill(vm *state, struct list *list, value v) {
  state->accumulator = 0;
  state->stack[0] = v;
  list->shape = (struct shape *)v;
  list->cache = (void *)v;
  list->first = v;
  list->hash = v;
  list->as.large.items[1] = v;
}

G1WB_NO_BARRIER OPAQUE static struct list *list_at(size_t n) {
  struct list *list = word_at(n);
  list->as.large.items = word_at(n + 100);
  return list;
}

TEST(types_and_members) {
  fill(&(vm){0, word_at(50)}, list_at(10), 5);
  EXPECT_CALLS("after(@10 10 5)weak(11 5)after(@10 14 5)after(@10 111 5)");
}

OPAQUE void fetch(vm *state, value *result, value *other) {
  *result = *other = state->stack[0];
}

OPAQUE void peek(value *other, value *result, const struct cursor *cursor, value v) {
  *result = *other = *cursor->place = *cursor->other = v;
}

TEST(parameters_and_the_names_of_one_file) {
  fetch(&(vm){0, &(value){5}}, word_at(50), word_at(60));
  peek(word_at(70), word_at(50), &(struct cursor){word_at(50), word_at(80)}, 6);
  EXPECT_CALLS("lost(60 5)lost(80 6)lost(70 6)");
}

OPAQUE struct list *new_list(vm *state) {
  (void)state;
  return word_at(20);
}

OPAQUE void move_list(struct list *list, value v) {
  list->first = v;
}

OPAQUE void use_functions(vm *state, struct list *old, value v) {
  new_list(state)->first = v;
  move_list(old, v);
  forward(old, v);
  old->first = v + 1;
}

TEST(functions_and_files) {
  use_functions(&(vm){0, NULL}, list_at(10), 5);
  EXPECT_CALLS(IF_OPTIMISED("after(@10 14 6)", "after(@20 24 5)after(@10 14 6)"));
}
