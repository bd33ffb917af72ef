/* SPDX-License-Identifier: MIT */
/* A sorted array of candidates, which is used up from its front. */
#include "candidates.h"

#include <stdlib.h>

static size_t first, end;

static int by_live_bytes(const void *left, const void *right) {
  size_t left_bytes = (*(struct region *const *)left)->live_bytes;
  size_t right_bytes = (*(struct region *const *)right)->live_bytes;
  return (left_bytes > right_bytes) - (left_bytes < right_bytes);
}

size_t choose_candidates(bool (*is_wanted)(const struct region *region)) {
  size_t garbage = 0;
  first = end = 0;
  FOR_EACH_REGION (region)
    if (state_of(region) == OLD && is_wanted(region)) {
      set_state(region, CANDIDATE);
      heap.candidates[end++] = region;
      garbage += -region->live_bytes % heap.region_size;
    }
  qsort(heap.candidates, end, sizeof *heap.candidates, by_live_bytes);
  return garbage;
}

/* Passes over those that were dropped because too many slots refer to them. */
bool has_candidates(void) {
  while (first < end && state_of(heap.candidates[first]) != CANDIDATE)
    first++;
  return first < end;
}

size_t take_candidates(size_t live_bytes, struct region *const **taken) {
  struct region **batch = heap.candidates + first;
  size_t count = 0;
  for (size_t sum = 0; has_candidates(); first++) {
    sum += heap.candidates[first]->live_bytes;
    if (count && sum > live_bytes)
      break;
    batch[count++] = heap.candidates[first];
  }
  *taken = batch;
  return count;
}

void drop_candidates(void) {
  for (; has_candidates(); first++) {
    set_state(heap.candidates[first], OLD);
    clear_addresses(&heap.candidates[first]->remembered);
  }
}
