/* SPDX-License-Identifier: MIT */
/* Exports the sort of <g1wb/sort.h>, for programs whose barrier needs the runtime anyway. */
#include "abi/entry-points.h"

#define G1WB_SORT_FUNCTION_ static inline
#include <g1wb/sort.h>

_Static_assert(sizeof(struct g1wb_sort_) <= G1WB_SORT_STATE_WORDS * sizeof(void *),
               "emitted code sets this much aside");

void g1wb_sort_begin(void *state, void *base, size_t count, size_t size, void *compare,
                     size_t has_argument, void *argument) {
  g1wb_sort_begin_(state, base, count, size, compare, has_argument, argument);
}

int g1wb_sort_plan(void *state, size_t *offset, size_t *length) {
  return g1wb_sort_plan_(state, offset, length);
}

void g1wb_sort_move(void *state) {
  g1wb_sort_move_(state);
}
