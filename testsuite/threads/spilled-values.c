/* SPDX-License-Identifier: MIT */
/* Overwritten values are kept when there are too many for the buffers, whatever they look like. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag %arg-satb=on %arg-region-size=4K
// RUN: %control %arg-satb=on %arg-region-size=4K
#include "harness.h"

#include <string.h>

typedef uintptr_t G1WB_REF value;

enum { FLOOD = 20000 };

struct search {
  uintptr_t wanted;
  size_t found, numbers;
};

static void look(void *word, void *data) {
  struct search *search = data;
  search->found += (uintptr_t)word == search->wanted;
  search->numbers += (uintptr_t)word < 2 * FLOOD;
}

OPAQUE static void set(value *slot, uintptr_t word) {
  *slot = word;
}

static void expect_kept(uintptr_t word) {
  value *slots = at(1, 0);
  set(&slots[0], word);
  set(&slots[1], 0);
  g1wb_marking_start();
  for (uintptr_t i = 0; i <= FLOOD; i++) {
    set(&slots[1], 2 * i + 1);
    if (i == FLOOD / 2)
      set(&slots[0], 0);
  }
  CU_ASSERT(g1wb_read_counter(G1WB_BUFFER_BYTES) < FLOOD * sizeof(value) / 2);
  struct search search = {.wanted = word};
  g1wb_marking_drain(look, &search);
  g1wb_marking_stop();
  CU_ASSERT_EQUAL(search.found, 1);
  CU_ASSERT_EQUAL(search.numbers, FLOOD);
}

TEST(an_address_in_the_heap) {
  expect_kept((uintptr_t)far_value());
}

TEST(an_address_with_high_bits) {
  expect_kept((uintptr_t)far_value() ^ ~(UINTPTR_MAX >> 14));
}

TEST(an_address_outside_the_heap) {
  static int object;
  expect_kept((uintptr_t)&object);
}

G1WB_YOUNG_ALLOC OPAQUE static void *allocate_without_clearing(void) {
  return memset(at(2, 0), 0x5a, 64);
}

OPAQUE static void copy_text(void *to, const void *from, size_t size) {
  memcpy(to, from, size);
}

/* Neither was ever a reference, and a marker must not be given it for one. */
TEST(rubbish_in_fresh_objects_and_in_raw_bytes_is_not_logged) {
  value *old = at(1, 0);
  set(old, (uintptr_t)far_value());
  g1wb_set_young(at(2, 0), g1wb_region_size());
  g1wb_marking_start();
#ifdef __OPTIMIZE__
  value *fresh = allocate_without_clearing();
  fresh[0] = 1;
#else
  allocate_without_clearing();
#endif
  memset(G1WB_UNCHECKED(old + 1), 0x5a, 64);
  copy_text(old, at(3, 0), 64);
  struct search search = {.wanted = (uintptr_t)far_value()};
  CU_ASSERT_EQUAL(g1wb_marking_drain(look, &search), 1);
  CU_ASSERT_EQUAL(search.found, 1);
}
