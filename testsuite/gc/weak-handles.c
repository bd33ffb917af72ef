/* SPDX-License-Identifier: MIT */
/* Weak handles that are polled, and those that a finalizer could see. With small regions, a random
   word of 32 bits seldom points into a target. */
// RUN: %each(-O0 -O2) %gc-cc %arg-region-size=4K $flag %s -o %t && %run %t
#include "checks.h"

enum { COUNT = 50 };
static struct g1wb_gc_weak *handles[COUNT];
static int finalized;

/* Each fills its region too well for a mixed collection, which would find it dead. */
static void make_old_targets(void) {
  roots.array = g1wb_gc_alloc_slots(COUNT);
  for (long i = 0; i < COUNT; i++) {
    ref node = g1wb_gc_alloc_bytes(g1wb_region_size() / 2);
    node->value = i;
    roots.array[i] = node;
    CHECK((handles[i] = g1wb_gc_weak_new(node)));
  }
}

static void drop_targets(void) {
  for (long i = 0; i < COUNT; i++)
    roots.array[i] = NULL;
}

static void start_with_targets(unsigned debug) {
  start((struct g1wb_gc_config){.debug = debug, .nursery_size = 1 << 20});
  apart(make_old_targets);
  apart(g1wb_gc_collect);
}

static enum { PLAINLY, THROUGH_A_SLOT, WITH_NEW_HANDLES } polling;
static int uncleared;

static void poll_handles(void) {
  uncleared = 0;
  for (long i = 0; i < COUNT; i++) {
    ref node = g1wb_gc_weak_get(handles[i]);
    if (!node)
      continue;
    CHECK(node->value == i);
    uncleared++;
    if (polling == THROUGH_A_SLOT) {
      *(ref volatile *)roots.array = node;
      *(ref volatile *)roots.array = NULL;
    } else if (polling == WITH_NEW_HANDLES) {
      g1wb_gc_weak_free(handles[i]);
      CHECK((handles[i] = g1wb_gc_weak_new(node)));
    }
  }
}

static void allocate_one(void) {
  CHECK(g1wb_gc_alloc_bytes(8));
}

/* Under stress an allocation takes a marking only one step further, so each marking sees a poll. */
static void poll_until_cleared(void) {
  unsigned long last = counter(G1WB_GC_MARKINGS) + 10;
  do {
    CHECK(counter(G1WB_GC_MARKINGS) < last);
    apart(allocate_one);
    apart(poll_handles);
  } while (uncleared);
  CHECK(counter(G1WB_GC_FULL_COLLECTIONS) == 1);
}

static void check_polling(void) {
  start_with_targets(G1WB_GC_VERIFY | G1WB_GC_STRESS);
  apart(drop_targets);
  poll_until_cleared();
}

SCENARIO(polled_objects_die, PASSES) {
  check_polling();
}

SCENARIO(also_if_they_pass_through_a_slot, PASSES) {
  polling = THROUGH_A_SLOT;
  check_polling();
}

SCENARIO(also_if_their_handles_are_renewed, PASSES) {
  polling = WITH_NEW_HANDLES;
  check_polling();
}

static void check_handle_is_cleared(void *object) {
  const struct node *node = object;
  while (node->next)
    node = node->next;
  CHECK(!g1wb_gc_weak_get(handles[node->value]));
  finalized++;
}

/* The chains between the finalizable objects and the targets have all lengths. */
static void wrap_targets(void) {
  for (long i = 0; i < COUNT; i++) {
    ref wrapper = roots.array[i];
    for (long link = 0; link <= i; link++)
      wrapper = new_node(0, wrapper);
    CHECK(g1wb_gc_finalize(wrapper, check_handle_is_cleared) == 0);
    roots.array[i] = wrapper;
  }
}

static void wait_for_finalizers(void) {
  for (int i = 0; finalized < COUNT; i++) {
    CHECK(i < 200);
    apart(collect_young);
  }
  CHECK(counter(G1WB_GC_FULL_COLLECTIONS) == 1);
}

SCENARIO(a_young_finalizer_finds_an_old_handle_cleared, PASSES) {
  start_with_targets(G1WB_GC_VERIFY);
  apart(wrap_targets);
  apart(drop_targets);
  wait_for_finalizers();
}

SCENARIO(a_finalizer_finds_a_polled_handle_cleared, PASSES) {
  start_with_targets(G1WB_GC_STRESS);
  apart(wrap_targets);
  apart(g1wb_gc_collect);
  apart(drop_targets);
  for (unsigned long last = counter(G1WB_GC_MARKINGS) + 10; finalized < COUNT;) {
    CHECK(counter(G1WB_GC_MARKINGS) < last);
    apart(allocate_one);
    apart(poll_handles);
  }
}

static void count_finalized(void *object) {
  (void)object;
  finalized++;
}

static void make_finalizable(void) {
  CHECK(g1wb_gc_finalize(new_node(0, new_node(0, NULL)), count_finalized) == 0);
  CHECK(g1wb_gc_finalize(new_node(0, roots.array[0]), count_finalized) == 0);
}

SCENARIO(only_a_finalizer_that_leads_to_a_handle_waits, PASSES) {
  start_with_targets(0);
  apart(make_finalizable);
  apart(collect_young);
  CHECK(finalized == 1);
  apart(g1wb_gc_collect);
  apart(poll_handles);
  CHECK(finalized == 2 && uncleared == COUNT);
}
