/* SPDX-License-Identifier: MIT */
/* Stores into G1WB_ROOTS, and the near misses that must keep their barrier. The roots are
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

static void ignore_exposure(void *begin, size_t size) {
  (void)begin, (void)size;
}

static void *roots_in_heap(void) {
  g1wb_set_exposure_handler(ignore_exposure);
  return at(1, 0);
}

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
  machine *vm = roots_in_heap();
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
  machine *vm = roots_in_heap();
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
  struct holder *holder = roots_in_heap();
  save(holder, &(machine){.accumulator = far_value()});
  EXPECT_LOGGED(&holder->vm.accumulator);
}

TEST(what_holds_roots_is_no_root) {
  struct holder *holder = roots_in_heap();
  store_beside(holder, far_value());
  EXPECT_LOGGED(&holder->own);
}

struct frame {
  ref *G1WB_ROOTS registers;
  ref *upvalues;
};

static inline void move(ref *to, ref v) {
  *to = v; // wb: roots slot
}

OPAQUE static void use_frame(struct frame *frame, ref *G1WB_ROOTS result, ref v, size_t k) {
  ref *top = frame->registers + k;
  *top++ = v;                                   // wb: roots
  memmove(top, frame->registers, k * sizeof v); // wb: roots
  *result = v;                                  // wb: roots
  frame->upvalues[k] = v;                       // wb: slot
  top[-1]->next = far_value();                  // wb: slot
}

TEST(only_what_a_roots_pointer_leads_to_is_a_root) {
  struct frame frame = {roots_in_heap(), at(2, 0)};
  ref v = at(3, 0);
  use_frame(&frame, at(1, 4096), v, 2);
  EXPECT_LOGGED(&frame.upvalues[2], &v->next);
}

OPAQUE static void move_twice(struct frame *frame, ref v) {
  move(frame->registers, v);
  move(frame->upvalues, v);
}

TEST(an_inlined_helper_keeps_its_barrier_for_other_callers) {
  struct frame frame = {roots_in_heap(), at(2, 0)};
  move_twice(&frame, far_value());
#ifdef __OPTIMIZE__
  EXPECT_LOGGED(frame.upvalues);
#else
  EXPECT_LOGGED(frame.registers, frame.upvalues);
#endif
}

OPAQUE static void store_to_either(struct frame *frame, int is_register, ref v) {
  *(is_register ? frame->registers : frame->upvalues) = v; // wb: slot
}

TEST(a_pointer_that_may_be_another_is_no_root) {
  struct frame frame = {roots_in_heap(), at(2, 0)};
  store_to_either(&frame, 0, far_value());
  EXPECT_LOGGED(frame.upvalues);
}
