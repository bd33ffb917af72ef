/* SPDX-License-Identifier: MIT */
/* Between steps, all that is left to scan is on the walk's pile. */
#include "marking.h"

#include "gc/common/environment.h"
#include "gc/heap/sweeping.h"
#include "gc/roots/roots.h"
#include "gc/threads/mutators.h"
#include "gc/trace/waiters.h"
#include "gc/weak/settling.h"

/* A candidate is at most this full. So many cards may refer to them however short pauses are to be.
 */
enum { CANDIDATE_PERCENT = 40, TOLERATED_CARDS = 4096 };

struct walk marking;

/* From the top, since new objects fill the holes from the bottom. */
static void choose_candidates(size_t bytes) {
  for (size_t i = heap.touched_count; i--;) {
    const struct region *region = &heap.regions[i];
    if (heap.flags[i] == IN_USE && region->old_bytes <= bytes &&
        region->old_bytes < heap.region_size / 100 * CANDIDATE_PERCENT) {
      heap.flags[i] |= IS_CANDIDATE;
      bytes -= region->old_bytes;
    }
  }
}

static struct worker *join_marking(void) {
  struct worker *worker = join_walk(&marking);
  worker->locals_end = self.position;
  return worker;
}

static void reach_all_roots(struct worker *worker) {
  reach_roots(worker);
  reach_due_objects(worker);
}

void start_marking(size_t candidate_bytes) {
  continue_sweeping(SIZE_MAX);
  if (candidate_bytes)
    choose_candidates(candidate_bytes);
  begin_walk(&marking, OLD);
  struct worker *worker = join_marking();
  reach_all_roots(worker);
  release_worker(worker);
}

void add_pending_cards(void) {
  search_cards(&marking, PENDING, CLEAN);
}

size_t continue_marking(size_t bytes) {
  struct worker *worker = join_marking();
  work(worker, bytes);
  bytes = worker->tally.scanned_bytes;
  release_worker(worker);
  return bytes;
}

void drop_candidates(void) {
  for (size_t i = 0; i < heap.touched_count; i++)
    heap.flags[i] &= (uint8_t)~IS_CANDIDATE;
  change_all_cards(REMEMBERED, CLEAN);
}

/* Those that have filled up meanwhile are not worth it. */
static void review_candidates(void) {
  if (marking.tally.remembered_cards > MAX(bytes_per_pause() / card_cost(), TOLERATED_CARDS))
    drop_candidates();
  FOR_EACH_REGION (region)
    if (*flags_of(region) & IS_CANDIDATE) {
      sweep(region);
      if (region->old_bytes >= heap.region_size / 100 * CANDIDATE_PERCENT)
        *flags_of(region) &= (uint8_t)~IS_CANDIDATE;
    }
}

bool try_to_end_marking(size_t bytes) {
  struct worker *worker = join_marking();
  reach_all_roots(worker);
  bool is_over = finish_walk(worker, (struct limit){bytes, 0});
  if (is_over) {
    settle_unreachable(worker, &self.due, false);
    is_over = finish_walk(worker, (struct limit){bytes, 0});
  }
  if (is_over)
    settle_survivors(worker);
  release_worker(worker);
  if (is_over) {
    start_sweeping();
    review_candidates();
  }
  return is_over;
}

void abandon_marking(void) {
  forget_waiters(&marking, false);
  drop_candidates();
  change_all_cards(PENDING, CLEAN);
  FOR_EACH_REGION (region)
    FOR_EACH_BLOCK (block, region)
      block->marks = 0;
}
