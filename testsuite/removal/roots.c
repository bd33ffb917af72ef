/* SPDX-License-Identifier: MIT */
/* Stores into a G1WB_ROOTS struct, and the near misses that must keep their barrier. The struct is
   put in the heap, so that every barrier shows. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %reported -O2
// RUN: %control
#include "harness.h"

#include <string.h>

typedef struct node *G1WB_REF ref;
struct node {
  ref next;
};

struct G1WB_ROOTS machine {
  ref accumulator;
  struct node scratch;
  ref stack[20];
  ref *frame;
};
typedef struct machine machine;

static void use_roots(machine *vm, const machine *other, ref v, size_t k) {
  vm->accumulator = v;                                     // wb: roots
  vm->scratch.next = v;                                    // wb: roots
  vm->stack[k] = v;                                        // wb: roots
  vm->scratch = *v;                                        // wb: roots
  memcpy(vm->stack, other->stack, k * sizeof v);           // wb: roots
  __atomic_store_n(&vm->accumulator, v, __ATOMIC_RELAXED); // wb: roots
  vm[1] = *other;                                          // wb: roots
  memcpy(vm + 2, other, sizeof *vm);                       // wb: roots
}

OPAQUE static void store_through(machine *vm, const machine *other, ref v, size_t k) {
  use_roots(vm, other, v, k);
  vm->accumulator->next = v; // wb: slot
  vm->frame[k] = v;          // wb: slot
}

TEST(what_roots_point_to_is_no_root) {
  machine *vm = at(1, 0);
  machine other = {.stack = {far_value(), far_value()}};
  vm->frame = at(2, 0);
  ref v = at(3, 0);
  store_through(vm, &other, v, 2);
  EXPECT_LOGGED(&vm->frame[2]);
}

OPAQUE static void copy_behind(machine *vm, const ref *from, size_t size) {
  memcpy((ref *)(vm + 1), from, sizeof *from); // wb: slot
  memcpy((char *)vm + 4096, from, size);       // wb: range
}

TEST(what_follows_roots_is_no_root) {
  machine *vm = at(1, 0);
  ref v = far_value();
  copy_behind(vm, &v, sizeof v);
  EXPECT_LOGGED(vm + 1, at(1, 4096));
}

struct holder {
  machine vm;
  char gap[2048];
  ref own;
};

OPAQUE static void store_beside(struct holder *holder, ref v) {
  holder->vm.accumulator = v; // wb: roots
  holder->own = v;            // wb: slot
}

OPAQUE static void save(struct holder *holder, const machine *vm) {
  holder->vm = *vm; // wb: range
}

TEST(a_copy_of_roots_in_another_struct_may_be_in_the_heap) {
  struct holder *holder = at(1, 0);
  save(holder, &(machine){.accumulator = far_value()});
  EXPECT_LOGGED(&holder->vm.accumulator);
}

TEST(what_holds_roots_is_no_root) {
  struct holder *holder = at(1, 0);
  store_beside(holder, far_value());
  EXPECT_LOGGED(&holder->own);
}
