/* SPDX-License-Identifier: MIT */
/* barrier=card: the filters and the card mark, with no queue. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -Os "-O2 -flto" "-O2 %arg-region-size=4K %arg-card-size=1024") %execute $flag %arg-barrier=card
// RUN: %control
#include "harness.h"

#include <string.h>

typedef void *G1WB_REF ref;

OPAQUE static void store(ref *slot, void *value) {
  *slot = value;
}

OPAQUE static void copy(ref *to, const ref *from, size_t count) {
  memcpy(to, from, count * sizeof *to);
}

TEST(a_sweep_finds_every_old_card_and_uses_no_queue) {
  size_t region = g1wb_region_size();
  g1wb_set_young(at(2, 0), region);
  ref *slots[] = {at(0, 0), at(1, region - sizeof(ref)), at(3, 0),
                  at(HEAP_REGIONS - 1, region - sizeof(ref))};
  for (size_t i = 0; i < 4; i++)
    store(slots[i], at(5, 0));
  store(at(2, 0), at(5, 0));
  store(at(4, 0), NULL);
  store(at(5, 0), at(5, 8));
  copy(at(6, 0), slots[0], 1);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED) + g1wb_read_counter(G1WB_BUFFER_BYTES), 0);
  EXPECT_LOGGED(slots[0], slots[1], slots[2], slots[3], at(6, 0));
  EXPECT_NOTHING_LOGGED();
}
