/* SPDX-License-Identifier: MIT */
/* Finalizers that run when the program asks, and memory outside the heap. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -O2 %s -o %t && %run %t
// RUN: %plain-gc-cc -O2 %s -o %t && %run %t
#include "checks.h"

#include <errno.h>

static long sum, count;

static void add_up(void *object, void *data) {
  CHECK(is_pair_with(data, ((ref)object)->value + 100) && g1wb_gc_run_finalizers() == 0);
  sum += ((ref)object)->value;
  count++;
}

static void make_three(void) {
  for (long i = 1; i <= 3; i++) {
    roots.list = new_pair_with(i);
    CHECK(g1wb_gc_finalize_later(&roots.list->value, add_up, new_pair_with(i + 100)) == 0);
  }
}

SCENARIO(none_runs_inside_an_allocation, PASSES) {
  start_level();
  apart(make_three);
  apart(churn);
  apart(churn);
  CHECK(count == 0 && g1wb_gc_run_finalizers() == 2 && sum == 3 && g1wb_gc_run_finalizers() == 0);
  apart(collect_all_ways);
  CHECK(count == 2);
  roots.list = NULL;
  apart(g1wb_gc_collect);
  CHECK(sum == 6);
}

static void count_old_form(void *object) {
  count += object != NULL;
}

SCENARIO(at_shutdown_all_run_once, PASSES) {
  start_level();
  CHECK(g1wb_gc_run_all_finalizers() == 0);
  make_three();
  CHECK(g1wb_gc_finalize(roots.list, count_old_form) == 0);
  CHECK(g1wb_gc_run_all_finalizers() == 4 && count == 4 && sum == 6);
  CHECK(g1wb_gc_run_all_finalizers() == 0);
}

static void make_old_object(void) {
  roots.list = new_pair_with(1);
  g1wb_gc_collect();
  CHECK(g1wb_gc_finalize_later(roots.list, add_up, new_pair_with(101)) == 0);
}

SCENARIO(an_old_object_keeps_young_data, PASSES) {
  start_level();
  apart(make_old_object);
  apart(churn);
  CHECK(g1wb_gc_run_all_finalizers() == 1);
}

static void count_link(void *object, void *data) {
  CHECK(((ref)data)->value == ((ref)object)->value + 1);
  count++;
}

/* Each is held by the data of the one before, and the last leads back to the first. */
static void make_ring(void) {
  ref first = roots.list = new_node(0, NULL), node = first;
  for (long i = 1; i <= 1000; i++) {
    ref next = new_node(i, first);
    CHECK(g1wb_gc_finalize_later(node, count_link, next) == 0);
    node = next;
  }
}

SCENARIO(data_lives_as_a_member_does, PASSES) {
  start_level();
  apart(make_ring);
  apart(collect_all_ways);
  CHECK(count == 0);
  roots.list = NULL;
  apart(g1wb_gc_collect);
  CHECK(count == 1000);
}

static void come_again(void *object, void *data) {
  count++;
  CHECK(g1wb_gc_finalize_later(object, come_again, data) == 0);
}

SCENARIO(one_that_registers_itself_again_ends, PASSES) {
  start_level();
  CHECK(g1wb_gc_finalize_later(new_node(0, NULL), come_again, NULL) == 0);
  CHECK(g1wb_gc_run_all_finalizers() == 1 && count == 1);
}

SCENARIO(bad_arguments, PASSES) {
  start_level();
  CHECK(g1wb_gc_finalize_later(new_node(0, NULL), NULL, NULL) == EINVAL);
  CHECK(g1wb_gc_finalize_later(&count, come_again, NULL) == EINVAL);
  CHECK(g1wb_gc_set_outside_size(NULL, 1) == EINVAL &&
        g1wb_gc_set_outside_size(&count, 1) == EINVAL);
  CHECK(g1wb_gc_set_outside_size(new_node(0, NULL), SIZE_MAX) == 0);
  collect_all_ways();
}

static void release(void *object, void *unused) {
  (void)unused;
  sum -= ((ref)object)->value;
}

/* Gives the most that was owned at once. The latest KEPT objects are alive. */
static long own_memory(long size, long objects, long kept) {
  long most = 0;
  roots.array = g1wb_gc_alloc_slots((size_t)kept);
  for (long i = 0; i < objects; i++) {
    ref node = new_node(size, roots.list);
    roots.array[i % kept] = node;
    CHECK(g1wb_gc_finalize_later(node, release, NULL) == 0);
    CHECK(g1wb_gc_set_outside_size(node, 1) == 0 &&
          g1wb_gc_set_outside_size(node, (size_t)size) == 0);
    sum += size;
    most = sum > most ? sum : most;
    g1wb_gc_run_finalizers();
  }
  CHECK(counter(G1WB_GC_FULL_COLLECTIONS) == 0);
  return most;
}

SCENARIO(outside_memory_brings_young_collections, PASSES) {
  start_level();
  CHECK(own_memory(4000, 50000, 1) < 8 << 20);
}

SCENARIO(and_markings, PASSES) {
  start_level();
  CHECK(own_memory(100000, 5000, 200) < 3 * 200 * 100000);
}

SCENARIO(also_while_finalizers_wait_for_a_weak_reference, PASSES_ON_X86) {
  start_level();
  for (long i = 0; i < 500000; i++)
    roots.list = new_node(i, roots.list);
  CHECK(g1wb_gc_weak_new(roots.list) && own_memory(65536, 4000, 1) < 100 << 20);
}

SCENARIO(a_later_call_replaces_the_size, PASSES) {
  start_level();
  ref node = new_node(0, NULL);
  for (int i = 0; i < 1000; i++)
    CHECK(g1wb_gc_set_outside_size(node, 1 << 20) == 0 && new_node(0, NULL));
  CHECK(counter(G1WB_GC_YOUNG_COLLECTIONS) == 0);
}
