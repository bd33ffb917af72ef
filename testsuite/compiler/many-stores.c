/* SPDX-License-Identifier: MIT */
/* In a function with very many stores, the later barriers are calls. They log the same cards. */
// REQUIRES: cunit
// RUN: %each("" "%arg-satb=on -DSATB") %execute -O2 $flag
// RUN: %cc -O2 -c %s -o %t.o -fopt-info 2>&1 | grep -c '(compact)' | grep -x 86
// RUN: %cc -O2 -c %s -o %t.o -fopt-info -DOPTIONS='__attribute__((hot))' 2>&1 | not grep '(compact)'
// RUN: %cc -O0 -c %s -o %t.o -fopt-info 2>&1 | grep -c '(compact)' | grep -x 86
// Of the copies, 32 are inline and so have a slow call of their own.
// RUN: %cc -O2 -c %s -o %t.o %arg-slow-path=call -fdump-tree-optimized=stdout | sed -n '/^;; Function copy_all/,/^}/p' | grep -c ' g1_wb_post (' | grep -x 32
// RUN: %control
#include "harness.h"

#ifndef OPTIONS
#define OPTIONS
#endif

typedef void *G1WB_REF ref;
enum { STORES = 150, WORDS_APART = 128 };

#define ONE(n) slots[(size_t)(n)*WORDS_APART] = values[n];
#define FIVE(n) ONE(n) ONE((n) + 1) ONE((n) + 2) ONE((n) + 3) ONE((n) + 4)
#define TWENTY_FIVE(n) FIVE(n) FIVE((n) + 5) FIVE((n) + 10) FIVE((n) + 15) FIVE((n) + 20)

OPTIONS OPAQUE static void store_all(ref *slots, void *const *values){
    TWENTY_FIVE(0) TWENTY_FIVE(25) TWENTY_FIVE(50) TWENTY_FIVE(75) TWENTY_FIVE(100)
        TWENTY_FIVE(125)}

TEST(each_store_has_its_filters_and_its_card) {
  void *values[STORES], *choices[] = {far_value(), NULL, at(1, 0)};
  const volatile void *expected[STORES];
  ref *slots = at(1, 0);
  size_t count = 0;
  for (size_t i = 0; i < STORES; i++) {
    values[i] = choices[i % 3];
    if (i % 3 == 0)
      expected[count++] = &slots[i * WORDS_APART];
  }
  store_all(slots, values);
  CU_ASSERT(logged_exactly(expected, count));
}

struct row {
  ref slots[12];
};

#undef ONE
#define ONE(n) *(struct row *)&slots[(size_t)(n)*WORDS_APART] = rows[(n) % 2];

OPAQUE static void copy_all(ref *slots, const struct row *rows){
    TWENTY_FIVE(0) TWENTY_FIVE(25) TWENTY_FIVE(50) TWENTY_FIVE(75) TWENTY_FIVE(100)
        TWENTY_FIVE(125)}

TEST(each_copy_has_its_filters_and_its_card) {
  const struct row rows[] = {{.slots[5] = far_value()}, {.slots[5] = at(1, 0)}};
  const volatile void *expected[STORES / 2];
  ref *slots = at(1, 0);
  for (size_t i = 0; i < STORES / 2; i++)
    expected[i] = &slots[2 * i * WORDS_APART];
  copy_all(slots, rows);
  CU_ASSERT(logged_exactly(expected, STORES / 2));
}

#ifdef SATB
static void count_value(void *value, void *count) {
  *(size_t *)count += value == far_value();
}

/* Says how often the far value was logged. */
static size_t finish_marking(void) {
  size_t count = 0;
  g1wb_marking_drain(count_value, &count);
  g1wb_marking_stop();
  return count;
}

TEST(each_store_logs_its_old_value_while_marking) {
  void *values[STORES];
  for (size_t i = 0; i < STORES; i++)
    values[i] = far_value();
  store_all(at(1, 0), values);
  CU_ASSERT_FATAL(g1wb_marking_start() == 0);
  store_all(at(1, 0), values);
  CU_ASSERT_EQUAL(finish_marking(), STORES);
}

TEST(each_copy_logs_its_old_values_while_marking) {
  const struct row rows[] = {{.slots[5] = far_value()}, {.slots[7] = far_value()}};
  copy_all(at(1, 0), rows);
  CU_ASSERT_FATAL(g1wb_marking_start() == 0);
  copy_all(at(1, 0), rows);
  CU_ASSERT_EQUAL(finish_marking(), STORES);
}
#endif
