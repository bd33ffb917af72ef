/* SPDX-License-Identifier: MIT */
/* qsort of references. Whenever the comparison runs, all of them are in the array, and logged. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 %arg-satb=on") %execute $flag
// RUN: %each(-O0 -O2) %execute $flag %arg-barrier=hook -DHOOKS
// RUN: %control
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "harness.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct item *G1WB_REF ref;
struct item {
  int key;
};

#ifdef HOOKS
G1WB_HOOK(default, after_range) static void after_range(void *begin, size_t size) {
  g1wb_post_range(begin, size);
}
#endif

enum { MOST = 3000 };
static size_t count, comparisons, last_comparison, faults;
static struct item *known[MOST]; /* the array as a collector knows it from the cards */
static jmp_buf way_out;

static ref *array(void) {
  return at(1, 0);
}

static struct item *items(void) {
  return at(5, 0);
}

static void fill(size_t length, int keys) {
  count = length;
  for (size_t i = 0; i < count; i++) {
    items()[i].key = (int)(random() % keys);
    G1WB_RAW_STORE(array()[i], known[i] = &items()[i]);
  }
  comparisons = faults = 0;
  last_comparison = SIZE_MAX;
}

static void learn(void *begin, void *end, void *unused) {
  (void)unused;
  for (ref *slots = array(), *slot = begin; slot < (ref *)end && slot < slots + count; slot++)
    known[slot - slots] = *slot;
}

static void collect(void) {
  static bool present[MOST];
  g1wb_drain(learn, NULL);
  memset(present, 0, count);
  const ref *slots = array();
  const struct item *first = items();
  for (size_t i = 0; i < count; i++) {
    faults += known[i] != slots[i] || present[slots[i] - first];
    present[slots[i] - first] = true;
  }
}

static int compare(const void *left, const void *right) {
  if (comparisons++ == last_comparison)
    longjmp(way_out, 1);
  if (comparisons % 61 == 0)
    collect();
  return (*(const ref *)left)->key - (*(const ref *)right)->key;
}

/* glibc's sort is stable, and programs depend on that. */
static void expect_sorted(void) {
  collect();
  for (size_t i = 1; i < count; i++) {
    ref left = array()[i - 1], right = array()[i];
    faults += left->key > right->key || (left->key == right->key && left > right);
  }
  CU_ASSERT_EQUAL(faults, 0);
}

TEST(the_comparison_collects) {
  static const size_t lengths[] = {0, 1, 2, 3, 255, 256, 257, 513, 1024, MOST};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
    for (int keys = 3; keys < 100000; keys *= 1000) {
      fill(lengths[i], keys);
      qsort(array(), count, sizeof(ref), compare);
      expect_sorted();
    }
}

static void sort_until_it_raises(void) {
  if (!setjmp(way_out))
    qsort(array(), count, sizeof(ref), compare);
}

TEST(the_comparison_leaves_by_longjmp) {
  for (size_t last = 0; last < 9000; last += 449) {
    fill(1000, 1000);
    last_comparison = last;
    sort_until_it_raises();
    collect();
    CU_ASSERT_EQUAL(faults, 0);
  }
}

static int compare_with(const void *left, const void *right, void *calls) {
  ++*(size_t *)calls;
  return compare(left, right);
}

TEST(with_an_argument) {
  size_t calls = 0;
  fill(700, 50);
  qsort_r(array(), count, sizeof(ref), compare_with, &calls);
  CU_ASSERT_EQUAL(calls, comparisons);
  expect_sorted();
}

static int compare_at_random(const void *left, const void *right) {
  compare(left, right);
  return (int)(random() % 3) - 1;
}

TEST(a_comparison_that_contradicts_itself_loses_nothing) {
  fill(MOST, 1);
  qsort(array(), count, sizeof(ref), compare_at_random);
  collect();
  CU_ASSERT_EQUAL(faults, 0);
}

#ifndef HOOKS
OPAQUE static void sort_anything(void *base, size_t length, size_t size, __compar_fn_t order) {
  qsort(base, length, size, order);
}

static int compare_triples(const void *left, const void *right) {
  return memcmp(left, right, 3);
}

TEST(in_a_helper_that_sees_no_type) {
  fill(700, 50);
  sort_anything(array(), count, sizeof(ref), compare);
  expect_sorted();

  static unsigned char triples[1000][3], expected[1000][3];
  for (size_t i = 0; i < sizeof triples; i++)
    expected[i / 3][i % 3] = triples[i / 3][i % 3] = (unsigned char)random();
  qsort(G1WB_UNCHECKED(expected), 1000, 3, compare_triples);
  sort_anything(triples, 1000, 3, compare_triples);
  CU_ASSERT_EQUAL(memcmp(triples, expected, sizeof triples), 0);
}
#endif
