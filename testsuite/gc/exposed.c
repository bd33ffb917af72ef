/* SPDX-License-Identifier: MIT */
/* Objects that are written with no barrier: by a library that has kept an address in them, or
   because they have a G1WB_ROOTS struct. */
// RUN: %plain-cc -c %S/../stores/Inputs/keeper.c -o %t.o
// RUN: build() { %gc-cc -isystem %S/../stores/Inputs/system "$@" %s %S/Inputs/opaque-roots.c %t.o -o %t; }
// RUN: %each(-O0 -O2) build $flag && %run %t
// RUN: build -O2 -DWITHOUT_EXPOSURE && %run %t --control
#include "checks.h"

#include <keeper.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/uio.h>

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
  CHECK(g1wb_gc_alloc_bytes(1000)); /* or a full collection would put it back where it was */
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

static int pipe_ends[2];

static void send_node(void) {
  ref node = new_node(2, NULL);
  CHECK(pipe(pipe_ends) == 0 && write(pipe_ends[1], (void *)&node, sizeof(ref)) > 0);
}

static void read_parts(void) {
  struct iovec part = {roots.list, sizeof(ref)};
  CHECK(readv(pipe_ends[0], &part, 1) > 0);
}

SCENARIO(a_library_finds_the_address_in_a_struct_of_its_own, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){0});
  apart(make_holder);
  collect_young();
  collect_young();
  apart(send_node);
  apart(read_parts);
  collect_young();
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

OPAQUE static void allocate_into(void *pointer) {
  void *object = g1wb_gc_alloc_slots(300000);
  memcpy(pointer, (void *)&object, sizeof object);
}

static void fill_from_out_parameter(void) {
  struct registers *registers;
  allocate_into((void *)&registers);
  roots.other = registers;
  set_register(registers, new_node(2, NULL));
}

static void fill_from_union(void) {
  union {
    void *any;
    struct registers *registers;
  } word = {g1wb_gc_alloc_slots(300000)};
  roots.other = word.any;
  set_register(word.registers, new_node(2, NULL));
}

struct opaque;
void set_opaque(struct opaque *opaque, void *value);

static void fill_opaque(void) {
  set_opaque(roots.other = g1wb_gc_alloc_slots(300000), new_node(2, NULL));
}

#define SURVIVES(name, fill)                                                                       \
  SCENARIO(name, NEEDS_BARRIERS) {                                                                 \
    begin((struct g1wb_gc_config){0});                                                             \
    apart(fill);                                                                                   \
    collect_young();                                                                               \
    collect_young();                                                                               \
    CHECK((*(ref *)roots.other)->value == 2);                                                      \
  }
SURVIVES(roots_that_come_by_an_out_parameter, fill_from_out_parameter)
SURVIVES(roots_that_come_by_a_union, fill_from_union)
SURVIVES(roots_whose_type_is_opaque_where_they_are_allocated, fill_opaque)

static void *volatile profiled;

static void tick(int number) {
  ((struct task *)profiled)->number = number;
}

SCENARIO(a_signal_handler_converts_a_pointer_while_its_thread_allocates, PASSES) {
  begin((struct g1wb_gc_config){0});
  void *volatile task = profiled = g1wb_gc_alloc_bytes(sizeof(struct task));
  CHECK(task && signal(SIGALRM, tick) != SIG_ERR);
  CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL) == 0);
  for (int i = 0; i < 3000; i++)
    CHECK(g1wb_gc_alloc_bytes(100000));
  CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0);
}

enum { LENGTH = 300 };

static void make_task_and_long_list(void) {
  make_task();
  for (long i = 0; i < LENGTH; i++) {
    ref node = new_node(i, roots.list);
    roots.list = node;
  }
}

static void move_last_node_to_register(void) {
  ref node = roots.list;
  while (node->next->next)
    node = node->next;
  set_register(registers(), node->next);
  node->next = NULL;
}

/* The task is scanned early, and the list's end late. */
SCENARIO(marking_sees_what_is_written_there, NEEDS_BARRIERS) {
  begin((struct g1wb_gc_config){.debug = G1WB_GC_STRESS});
  apart(make_task_and_long_list);
  for (int steps = 0; steps < 4; steps++) {
    allocate_until(G1WB_GC_MARKINGS, 1);
    allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 2);
    apart(move_last_node_to_register);
    allocate_until(G1WB_GC_MARKINGS, 1);
    collect_young();
    CHECK(registers()->value->value == steps && !registers()->value->next);
  }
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
