/* SPDX-License-Identifier: MIT */
/* Ephemerons, in each kind of collection. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -O2 %s -o %t && %run %t
// RUN: %plain-gc-cc -O2 %s -o %t && %run %t
#include "checks.h"

typedef struct g1wb_gc_ephemeron *G1WB_REF ephemeron;

static ephemeron entry(long index) {
  return (ephemeron)roots.array[index];
}

static void set_entry(long index, void *key, void *value) {
  ephemeron made = g1wb_gc_ephemeron_new(key, value);
  CHECK(made);
  roots.array[index] = (ref)made;
}

/* The value of each leads back to its key, and only the first key has a root. */
static void make_two(void) {
  roots.array = g1wb_gc_alloc_slots(2);
  for (long i = 2; i--;) {
    ref key = roots.list = new_node(i, NULL);
    set_entry(i, key, new_node(10 + i, key));
  }
}

static void check_first(void) {
  ref value = g1wb_gc_ephemeron_value(entry(0));
  CHECK(g1wb_gc_ephemeron_key(entry(0)) == roots.list && value->value == 10 &&
        value->next == roots.list);
  CHECK(!g1wb_gc_ephemeron_key(entry(1)) && !g1wb_gc_ephemeron_value(entry(1)));
}

static void check_none(void) {
  CHECK(!g1wb_gc_ephemeron_key(entry(0)) && !g1wb_gc_ephemeron_value(entry(0)));
}

static void mark_twice(void) {
  unsigned long full = counter(G1WB_GC_FULL_COLLECTIONS), last = counter(G1WB_GC_MARKINGS) + 2;
  while (counter(G1WB_GC_MARKINGS) < last)
    roots.other = g1wb_gc_alloc_bytes(3 << 20);
  CHECK(counter(G1WB_GC_FULL_COLLECTIONS) == full);
}

static void check_with(void (*first)(void), void (*second)(void)) {
  start_level();
  apart(make_two);
  apart(first);
  apart(check_first);
  roots.list = NULL;
  apart(second);
  apart(check_none);
}

SCENARIO(young_and_then_marked, PASSES) {
  check_with(collect_young, mark_twice);
}

SCENARIO(in_full_collections, PASSES) {
  check_with(g1wb_gc_collect, g1wb_gc_collect);
}

enum { LENGTH = 100000 };

/* Link i leads from key i to key i + 1. A walk that went round until nothing changed would need
   billions of steps. */
static void make_chain(void) {
  ref *keys = g1wb_gc_alloc_slots(LENGTH + 1);
  roots.array = g1wb_gc_alloc_slots(LENGTH);
  for (long i = 0; i <= LENGTH; i++) {
    ref key = new_node(i, NULL);
    keys[i] = key;
  }
  for (long i = 0; i < LENGTH; i++) {
    long link = i * 7919 % LENGTH;
    set_entry(i, keys[link], keys[link + 1]);
  }
  roots.list = keys[0];
  roots.other = keys[LENGTH / 2];
  explicit_bzero(G1WB_UNCHECKED(keys), (LENGTH + 1) * sizeof(void *));
}

static long first_alive;

static void check_chain(void) {
  for (long i = 0; i < LENGTH; i++) {
    long link = i * 7919 % LENGTH;
    ref key = g1wb_gc_ephemeron_key(entry(i)), value = g1wb_gc_ephemeron_value(entry(i));
    CHECK(link >= first_alive
              ? key && key->value == link && value->value == link + 1
              : sizeof(void *) == 4 || (!key && !value)); /* a random word may hit one */
  }
}

static void cut_chain(void) {
  roots.list = roots.other;
  first_alive = LENGTH / 2;
}

SCENARIO(a_chain_in_any_order, PASSES) {
  start_level();
  apart(make_chain);
  apart(collect_all_ways);
  apart(check_chain);
  apart(cut_chain);
  apart(mark_twice);
  apart(check_chain);
}

static long constant;

static void make_odd_ones(void) {
  roots.array = g1wb_gc_alloc_slots(4);
  roots.list = new_pair_with(1);
  set_entry(0, &roots.list->value, (char *)new_pair_with(2) + 1);
  set_entry(1, &constant, new_pair_with(3));
  set_entry(2, roots.list, (void *)12345);
  set_entry(3, NULL, new_pair_with(4));
}

static void check_odd_ones(void) {
  CHECK(g1wb_gc_ephemeron_key(entry(0)) == &roots.list->value);
  CHECK(is_pair_with((void *)((char *)g1wb_gc_ephemeron_value(entry(0)) - 1), 2));
  CHECK(g1wb_gc_ephemeron_key(entry(1)) == &constant &&
        is_pair_with(g1wb_gc_ephemeron_value(entry(1)), 3));
  CHECK(g1wb_gc_ephemeron_value(entry(2)) == (void *)12345 && !g1wb_gc_ephemeron_value(entry(3)));
}

SCENARIO(inner_pointers_tags_and_keys_that_are_no_objects, PASSES) {
  start_level();
  apart(make_odd_ones);
  apart(collect_all_ways);
  apart(check_odd_ones);
}

static struct g1wb_gc_weak *weak;

static void drop_ephemeron(void) {
  roots.list = new_pair_with(1);
  ref value = new_pair_with(2);
  weak = g1wb_gc_weak_new(value);
  CHECK(g1wb_gc_ephemeron_new(roots.list, value));
}

SCENARIO(a_dead_one_holds_nothing, PASSES) {
  start_level();
  apart(drop_ephemeron);
  apart(collect_young);
  CHECK(!g1wb_gc_weak_get(weak));
}

static void check_cleared(void *key, void *data) {
  check_none();
  *(long *)data = ((ref)key)->value;
}

static void make_finalized_key(void) {
  roots.array = g1wb_gc_alloc_slots(1);
  ref key = new_pair_with(7);
  set_entry(0, key, new_pair_with(8));
  CHECK(g1wb_gc_finalize_later(key, check_cleared, &constant) == 0);
}

SCENARIO(it_is_empty_before_its_key_is_finalized, PASSES) {
  start_level();
  apart(make_finalized_key);
  apart(g1wb_gc_collect);
  CHECK(constant == 7);
}
