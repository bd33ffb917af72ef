/* SPDX-License-Identifier: MIT */
/* Identity hashes. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -O2 %s -o %t && %run %t
// RUN: %plain-gc-cc -O2 %s -o %t && %run %t
#include "checks.h"

enum { COUNT = 20000 };
static size_t hashes[COUNT];
static uintptr_t addresses[COUNT];

/* Garbage lies between them, so that they are worth moving. */
static void make_nodes(void) {
  roots.array = g1wb_gc_alloc_slots(COUNT);
  for (long i = 0; i < COUNT; i++) {
    ref node = new_node(i, NULL);
    roots.array[i] = node;
    addresses[i] = hidden(node);
    CHECK(g1wb_gc_alloc_bytes(200));
  }
}

static void take_hashes(void) {
  for (long i = 0; i < COUNT; i++)
    hashes[i] = g1wb_gc_hash(roots.array[i]);
}

static long moved;

static void check_hashes(void) {
  moved = 0;
  for (long i = 0; i < COUNT; i++) {
    ref node = roots.array[i];
    CHECK(node->value == i && g1wb_gc_hash(node) == hashes[i]);
    CHECK(g1wb_gc_hash(&node->value) == hashes[i] && g1wb_gc_hash(node + 1) == hashes[i]);
    moved += hidden(node) != addresses[i];
  }
}

SCENARIO(they_survive_moves_and_prevent_none, PASSES) {
  start_level();
  apart(make_nodes);
  apart(take_hashes);
  apart(collect_all_ways);
  apart(check_hashes);
#ifndef PLAIN
  CHECK(moved > COUNT / 20);
#endif
}

static int by_value(const void *left, const void *right) {
  return (*(const size_t *)left > *(const size_t *)right) -
         (*(const size_t *)left < *(const size_t *)right);
}

SCENARIO(they_differ_and_each_byte_is_even, PASSES) {
  start_level();
  make_nodes();
  take_hashes();
  for (size_t shift = 0; shift < 8 * sizeof(size_t); shift += 8) {
    int counts[256] = {0};
    for (long i = 0; i < COUNT; i++)
      counts[hashes[i] >> shift & 255]++;
    for (int i = 0; i < 256; i++)
      CHECK(counts[i] > COUNT / 256 / 2 && counts[i] < COUNT / 256 * 2);
  }
  qsort(hashes, COUNT, sizeof *hashes, by_value);
  for (long i = 1; i < COUNT; i++)
    CHECK(hashes[i] != hashes[i - 1]);
}

static void *hash_all(void *own) {
  for (long i = 0; i < COUNT; i++) {
    g1wb_gc_safepoint();
    ((size_t *)own)[i] = g1wb_gc_hash(roots.array[i]);
  }
  return NULL;
}

static void *join(void *thread) {
  return (void *)(intptr_t)pthread_join(*(pthread_t *)thread, NULL);
}

SCENARIO(two_threads_agree, PASSES) {
  static size_t others[COUNT];
  pthread_t thread;
  start_level();
  make_nodes();
  CHECK(pthread_create(&thread, NULL, hash_all, others) == 0);
  hash_all(hashes);
  CHECK(!g1wb_gc_blocking(join, &thread) && memcmp(hashes, others, sizeof hashes) == 0);
}

SCENARIO(a_resized_object_is_another, PASSES) {
  start_level();
  char *small = g1wb_gc_alloc_bytes(10), *large = g1wb_gc_realloc(small, 1 << 20);
  size_t first = g1wb_gc_hash(small), second = g1wb_gc_hash(large + 900000);
  collect_all_ways();
  CHECK(first != second && g1wb_gc_hash(small) == first && g1wb_gc_hash(large) == second);
  CHECK(g1wb_gc_hash(&first) != g1wb_gc_hash(NULL));
}
