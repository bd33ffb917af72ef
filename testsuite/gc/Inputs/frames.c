/* SPDX-License-Identifier: MIT */
/* Only arrays among the locals keep the objects. Under AddressSanitizer those lie in fake frames,
   of every size, in this thread and in one that is blocked. */
#include "../checks.h"

OPAQUE static void fill(ref *nodes, long count) {
  for (long i = 0; i < count; i++)
    nodes[i] = new_node(i, NULL);
}

OPAQUE static void check(const ref *nodes, long count) {
  for (long i = 0; i < count; i++)
    CHECK(nodes[i]->value == i);
}

#define HOLD(count)                                                                                \
  OPAQUE static void hold_##count(void (*collect)(void)) {                                         \
    ref nodes[count];                                                                              \
    fill(nodes, count);                                                                            \
    wipe_stack();                                                                                  \
    collect();                                                                                     \
    check(nodes, count);                                                                           \
  }

HOLD(1)
HOLD(2)
HOLD(4)
HOLD(8)
HOLD(12)
HOLD(24)
HOLD(48)
HOLD(112)
HOLD(1000)

static void hold_each(void (*collect)(void)) {
  void (*const holders[])(void (*)(void)) = {hold_1,  hold_2,  hold_4,   hold_8,   hold_12,
                                             hold_24, hold_48, hold_112, hold_1000};
  for (size_t i = 0; i < sizeof holders / sizeof *holders; i++)
    holders[i](collect);
}

/* With no epilogue, nothing needs the address of the frame's beginning. */
#define HOLD_TO_THE_END(count)                                                                     \
  SCENARIO(a_function_that_never_returns_keeps_##count, PASSES) {                                  \
    start((struct g1wb_gc_config){0});                                                             \
    ref nodes[count];                                                                              \
    fill(nodes, count);                                                                            \
    wipe_stack();                                                                                  \
    g1wb_gc_collect();                                                                             \
    check(nodes, count);                                                                           \
    _exit(EXIT_SUCCESS);                                                                           \
  }

HOLD_TO_THE_END(1)
HOLD_TO_THE_END(2)
HOLD_TO_THE_END(8)
HOLD_TO_THE_END(20)
HOLD_TO_THE_END(52)

static ref *volatile elsewhere;

OPAQUE _Noreturn static void collect_and_check(void) {
  wipe_stack();
  g1wb_gc_collect();
  check(elsewhere, 16);
  _exit(EXIT_SUCCESS);
}

SCENARIO(a_frame_needs_no_pointer_on_the_stack, PASSES) {
  start((struct g1wb_gc_config){0});
  ref nodes[16];
  fill(elsewhere = nodes, 16);
  collect_and_check();
}

static void collect_apart(void) {
  apart(g1wb_gc_collect);
}

SCENARIO(a_running_thread_keeps_its_locals, PASSES) {
  start((struct g1wb_gc_config){0});
  hold_each(g1wb_gc_collect);
}

SCENARIO(a_blocked_thread_keeps_its_locals, PASSES) {
  start((struct g1wb_gc_config){0});
  hold_each(collect_apart);
}

/* The local that it visits lies in a fake frame too. */
static void trace_by_copy(void *object, g1wb_gc_visitor *visit, void *data) {
  struct node *node = object;
  void *next = node->next;
  visit(&next, data);
  G1WB_RAW_STORE(node->next, next);
}

static void make_list(void) {
  roots.list = new_node(1, new_node(2, NULL));
}

SCENARIO(trace_may_visit_a_local, PASSES) {
  start((struct g1wb_gc_config){.trace = trace_by_copy});
  apart(make_list);
  apart(collect_young);
  CHECK(roots.list->next->value == 2);
}
