/* SPDX-License-Identifier: MIT */
/* The marker has one worker, whose stack lasts from step to step. */
#include "marking.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/roots.h"
#include "gc/threads/mutators.h"
#include "gc/trace/waiters.h"
#include "gc/weak/settling.h"

/* A candidate is at most this full. With more cards than this that refer to them, the pause that
   empties them would be long. */
enum { CANDIDATE_PERCENT = 40, MOST_REMEMBERED_CARDS = 32768 };

static struct worker worker;
static size_t next_region; /* to be searched for pending cards */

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

static void reach_all_roots(void) {
  worker.locals_end = self.position;
  reach_roots(&worker);
  reach_due_objects(&worker);
}

void start_marking(size_t candidate_bytes) {
  continue_sweeping(SIZE_MAX);
  if (candidate_bytes)
    choose_candidates(candidate_bytes);
  start_worker(&worker, OLD);
  next_region = 0;
  reach_all_roots();
}

/* Cards come last, since the later one is looked at, the more stores it has gathered. */
static size_t scan_some(size_t bytes) {
  size_t done = drain(&worker, bytes);
  for (size_t passed = 0; done < bytes && passed < heap.touched_count; passed++) {
    struct region *region = &heap.regions[next_region++ % heap.touched_count];
    if (!region->has_pending_cards)
      continue;
    region->has_pending_cards = false;
    done += reach_from_cards(&worker, region, PENDING, CLEAN) * card_cost();
    done += drain(&worker, bytes - MIN(done, bytes));
  }
  return done;
}

bool continue_marking(size_t bytes) {
  worker.locals_end = self.position;
  return scan_some(bytes) < bytes;
}

size_t marked_bytes(void) {
  return worker.reached_bytes;
}

void drop_candidates(void) {
  for (size_t i = 0; i < heap.touched_count; i++)
    heap.flags[i] &= (uint8_t)~IS_CANDIDATE;
}

/* Those that have filled up meanwhile are not worth it. */
static void review_candidates(void) {
  if (worker.remembered_cards > MOST_REMEMBERED_CARDS)
    drop_candidates();
  FOR_EACH_REGION (region)
    if (*flags_of(region) & IS_CANDIDATE) {
      sweep(region);
      if (region->old_bytes >= heap.region_size / 100 * CANDIDATE_PERCENT)
        *flags_of(region) &= (uint8_t)~IS_CANDIDATE;
    }
}

bool try_to_end_marking(size_t bytes) {
  reach_all_roots();
  if (!continue_marking(bytes))
    return false;
  settle_unreachable(&worker, &self.due, false);
  if (!continue_marking(bytes))
    return false;
  settle_survivors(&worker);
  start_sweeping();
  review_candidates();
  return true;
}

void abandon_marking(void) {
  forget_waiters(&worker, false);
  drop_candidates();
  FOR_EACH_REGION (region) {
    if (region->has_pending_cards)
      set_cards(region, DIRTY);
    region->has_pending_cards = false;
    FOR_EACH_BLOCK (block, region)
      block->marks = 0;
  }
}
