/* SPDX-License-Identifier: MIT */
/* Objects that are written with no barrier: by a library that has kept an address in them, or
   because they have a G1WB_ROOTS struct. */
// RUN: %plain-cc -c %S/../stores/Inputs/keeper.c -o %t.o
// RUN: build() { %gc-cc -isystem %S/../stores/Inputs/system "$@" %s %t.o -o %t; }
// RUN: %each(-O0 -O2) build $flag && %run %t
// RUN: build -O2 -DWITHOUT_EXPOSURE && %run %t --control
#include "checks.h"

#include <keeper.h>

extern uintptr_t g1wb_marking_active;

struct G1WB_ROOTS registers {
  ref value;
};
struct task {
  struct registers saved; /* where a node has its `next` */
  long number;
};

static void ignore_exposure(void *begin, size_t size) {
  (void)begin, (void)size;
}

static void begin(struct g1wb_gc_config config) {
  start(config);
#ifdef WITHOUT_EXPOSURE
  g1wb_set_exposure_handler(ignore_exposure);
#endif
  (void)ignore_exposure;
}

static void make_holder(void) {
  roots.list = new_node(1, NULL);
}

static void lend_holder(void) {
  keeper_remember((void **)&roots.list->next);
}

static void write_through_library(void) {
  keeper_write(new_node(2, NULL));
}

static void check_second_node(void) {
  CHECK(roots.list->next && roots.list->next->value == 2);
}

SCENARIO(a_library_writes_into_an_old_object, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){0});
  apart(make_holder);
  collect_young();
  apart(lend_holder);
  collect_young();
  apart(write_through_library);
  collect_young();
  collect_young();
  check_second_node();
}

SCENARIO(an_object_whose_address_is_kept_does_not_move, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){0});
  apart(make_holder);
  apart(lend_holder);
  collect_young();
  g1wb_gc_collect();
  apart(write_through_library);
  collect_young();
  check_second_node();
}

/* It starts old, since it is so large. */
static void make_task(void) {
  struct task *task = g1wb_gc_alloc_slots(300000);
  CHECK(task);
  roots.other = task;
}

OPAQUE static void set_register(struct registers *registers, ref value) {
  registers->value = value;
}

static struct registers *registers(void) {
  return &((struct task *)roots.other)->saved;
}

static void fill_register(void) {
  set_register(registers(), new_node(2, NULL));
}

SCENARIO(roots_in_an_old_object, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){0});
  apart(make_task);
  collect_young();
  apart(fill_register);
  collect_young();
  collect_young();
  CHECK(registers()->value->value == 2);
}

static void move_register_to_roots(void) {
  roots.list = registers()->value;
  set_register(registers(), NULL);
}

/* The roots have been scanned when marking begins, and the task has not. */
SCENARIO(marking_sees_what_is_overwritten_there, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){0});
  apart(make_task);
  apart(fill_register);
  g1wb_gc_collect();
  wipe_stack();
  while (!__atomic_load_n(&g1wb_marking_active, __ATOMIC_RELAXED))
    CHECK(g1wb_gc_alloc_bytes(8000));
  apart(move_register_to_roots);
  allocate_until(G1WB_GC_MARKINGS, 1);
  collect_young();
  CHECK(roots.list->value == 2);
}

static int finalized;

static void count_finalized(void *object) {
  (void)object;
  finalized++;
}

static void make_task_that_holds_itself(void) {
  struct task *task = g1wb_gc_alloc(sizeof *task);
  CHECK(task && g1wb_gc_finalize(task, count_finalized) == 0);
  set_register(&task->saved, (void *)task);
}

static void make_old_task_that_holds_itself(void) {
  struct task *task = g1wb_gc_alloc_slots(300000);
  CHECK(task && g1wb_gc_finalize(task, count_finalized) == 0);
  set_register(&task->saved, (void *)task);
}

SCENARIO(such_objects_die_with_no_full_collection, PASSES) {
  begin((struct g1wb_gc_config){0});
  apart(make_task_that_holds_itself);
  collect_young();
  CHECK(finalized == 1);
  apart(make_old_task_that_holds_itself);
  allocate_until(G1WB_GC_MARKINGS, 2);
  CHECK(finalized == 2 && !counter(G1WB_GC_FULL_COLLECTIONS));
}
