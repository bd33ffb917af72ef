/* SPDX-License-Identifier: MIT */
/* Finalizers, weak references, pins, and what marking must not miss. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
// RUN: %gc-cc -O2 %arg-barrier=none %s -o %t && %run %t --control
#include "checks.h"

#include <errno.h>

static int finalized;
static struct g1wb_gc_weak *weak;

static void count_finalized(void *object) {
  const struct node *node = object;
  CHECK(node->value == 1 && node->next->value == 2);
  CHECK(!weak || !g1wb_gc_weak_get(weak));
  finalized++;
}

static void (*finalizer)(void *object) = count_finalized;

static void make_watched(void) {
  ref node = new_node(1, new_node(2, NULL));
  roots.list = node;
  CHECK(g1wb_gc_finalize(node, finalizer) == 0 && (weak = g1wb_gc_weak_new(node)));
}

static void check_still_alive(void) {
  CHECK(finalized == 0 && g1wb_gc_weak_get(weak) == roots.list);
}

static void collect_fully(void) {
  apart(g1wb_gc_collect);
}

static void mark_once(void) {
  allocate_until(G1WB_GC_MARKINGS, 1);
}

SCENARIO(a_young_collection_finalizes, PASSES) {
  start((struct g1wb_gc_config){0});
  apart(make_watched);
  roots.list = NULL;
  apart(collect_young);
  CHECK(finalized == 1);
  collect_fully();
  CHECK(finalized == 1);
  g1wb_gc_weak_free(weak);
  g1wb_gc_weak_free(NULL);
}

SCENARIO(marking_finalizes_an_old_object_when_nothing_grows, PASSES) {
  start((struct g1wb_gc_config){.heap_size = 4 << 20});
  apart(make_watched);
  apart(mark_once);
  apart(check_still_alive);
  roots.list = NULL;
  apart(mark_once);
  CHECK(finalized == 1 && counter(G1WB_GC_FULL_COLLECTIONS) == 0);
}

static void revive(void *object) {
  roots.list = object;
  g1wb_gc_collect();
  count_finalized(object);
}

SCENARIO(a_finalizer_may_collect_and_keep_its_object, PASSES) {
  start((struct g1wb_gc_config){0});
  finalizer = revive;
  apart(make_watched);
  collect_fully();
  apart(check_still_alive);
  roots.list = NULL;
  collect_fully();
  collect_fully();
  CHECK(finalized == 1 && roots.list->next->value == 2);
}

static void count_any(void *object) {
  (void)object;
  finalized++;
}

SCENARIO(a_heap_full_of_finalizable_garbage_is_not_full, PASSES) {
  start((struct g1wb_gc_config){.heap_size = 2 << 20});
  for (int i = 0; i < 2000; i++) {
    void *object = g1wb_gc_alloc_bytes(50000);
    CHECK(object && g1wb_gc_finalize(object, count_any) == 0);
  }
  CHECK(finalized > 1900);
}

static uintptr_t pinned;

static void pin_twice(void) {
  make_watched();
  CHECK(g1wb_gc_pin(roots.list) == 0 && g1wb_gc_pin(roots.list) == 0);
  pinned = hidden(roots.list);
  roots.list = NULL;
}

static void unpin(void) {
  CHECK(hidden(g1wb_gc_weak_get(weak)) == pinned && g1wb_gc_unpin((void *)~pinned) == 0);
}

SCENARIO(pins_are_counted, PASSES) {
  start((struct g1wb_gc_config){0});
  apart(pin_twice);
  for (int i = 0; i < 2; i++) {
    apart(collect_young);
    collect_fully();
    CHECK(finalized == 0);
    apart(unpin);
  }
  collect_fully();
  CHECK(finalized == 1);
}

SCENARIO(what_is_no_object_is_refused, PASSES) {
  start((struct g1wb_gc_config){0});
  ref node = new_node(1, NULL);
  void *wrong[] = {NULL, &finalized, &node->value, (char *)node + 4000, (char *)node - 8};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    CHECK(g1wb_gc_finalize(wrong[i], count_any) == EINVAL);
    CHECK(g1wb_gc_pin(wrong[i]) == EINVAL && g1wb_gc_unpin(wrong[i]) == EINVAL);
    CHECK(!g1wb_gc_weak_new(wrong[i]) && errno == EINVAL);
  }
  CHECK(g1wb_gc_finalize(node, NULL) == EINVAL && g1wb_gc_unpin(node) == EINVAL);
}

/* The marker starts at the head of a long list, and so comes late to its last node. Under
   G1WB_GC_STRESS it takes a small step at each allocation. */
enum { LENGTH = 300 };

OPAQUE static ref last_but_one(void) {
  ref node = roots.list;
  while (node->next->next)
    node = node->next;
  return node;
}

OPAQUE static void make_long_list(void) {
  for (long i = 0; i < LENGTH; i++) {
    ref node = new_node(i, roots.list);
    roots.list = node;
  }
  roots.array = g1wb_gc_alloc_slots(1);
  weak = g1wb_gc_weak_new(last_but_one()->next);
}

OPAQUE static void move_last_node_to_array(void) {
  ref node = last_but_one();
  roots.array[0] = node->next;
  node->next = NULL;
}

OPAQUE static void drop_last_node(void) {
  last_but_one()->next = NULL;
}

OPAQUE static void revive_last_node(void) {
  roots.array[0] = g1wb_gc_weak_get(weak);
}

static void begin_marking(void (*before)(void)) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_STRESS | G1WB_GC_VERIFY});
  apart(make_long_list);
  collect_fully();
  if (before)
    apart(before);
  apart(collect_young);
  apart(collect_young);
}

static void check_last_node(void) {
  allocate_until(G1WB_GC_MARKINGS, 1);
  CHECK(roots.array[0] && g1wb_gc_weak_get(weak) == roots.array[0]);
}

SCENARIO(marking_sees_what_is_stored_behind_it, NEEDS_BARRIERS) {
  begin_marking(NULL);
  move_last_node_to_array();
  check_last_node();
}

SCENARIO(marking_sees_what_a_weak_reference_gives, NEEDS_BARRIERS) {
  begin_marking(drop_last_node);
  revive_last_node();
  check_last_node();
}

G1WB_EARLYRET OPAQUE static ref forced(void) {
  g1wb_gc_safepoint();
  return NULL;
}

static g1wb_thread_id main_thread;

static void request_return(void) {
  make_watched();
  CHECK(g1wb_force_return_ref(main_thread, roots.list) == 0);
  roots.list = NULL;
}

SCENARIO(a_forced_return_value_is_a_root, PASSES) {
  start((struct g1wb_gc_config){0});
  main_thread = g1wb_thread_self();
  apart(request_return);
  apart(collect_young);
  collect_fully();
  ref node = forced();
  CHECK(finalized == 0 && node == g1wb_gc_weak_get(weak) && node->next->value == 2);
}

static int has_tag(uintptr_t word) {
  return word % 8 == 1;
}

static void check_number(void *object) {
  finalized += *(long *)object == 42;
}

static void make_numbers(void) {
  long *numbers[] = {g1wb_gc_alloc_bytes(sizeof(long)), g1wb_gc_alloc_bytes(sizeof(long))};
  *numbers[0] = *numbers[1] = 42;
  CHECK(g1wb_gc_finalize(numbers[0], check_number) == 0);
  CHECK(g1wb_force_return_ref(main_thread, numbers[1]) == 0);
}

SCENARIO(the_collectors_own_pointers_need_no_tag, PASSES) {
  start((struct g1wb_gc_config){.is_reference = has_tag});
  main_thread = g1wb_thread_self();
  apart(make_numbers);
  apart(collect_young);
  collect_fully();
  CHECK(finalized == 1 && *(long *)forced() == 42);
}
