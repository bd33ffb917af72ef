/* SPDX-License-Identifier: MIT */
/* Marks exactly, and then evacuates one batch of regions after another, each into the room that the
   last has freed. So one free region is enough, and `trace` always sees whole objects. */
#include "compaction.h"

#include "candidates.h"
#include "cycle.h"
#include "evacuation.h"
#include "marker.h"
#include "nursery.h"
#include "promotion.h"
#include "remembered.h"

/* A region is packed if less of it is live than this. A full heap goes for smaller gains. */
enum { SPARSE_PERCENT = 85, LAST_RESORT_PERCENT = 98 };

static size_t sparse_bytes;
static struct region *window_begin, *window_end;

static bool is_sparse(const struct region *region) {
  return region->live_bytes < sparse_bytes;
}

static bool is_sparse_and_free_to_move(const struct region *region) {
  return is_sparse(region) && !region->is_pinned;
}

static bool is_sparse_and_pinned(const struct region *region) {
  return is_sparse(region) && region->is_pinned;
}

static bool is_in_window(const struct region *region) {
  return region >= window_begin && region < window_end;
}

/* Whatever does not fit stays where it is. */
static void evacuate_all(bool (*is_wanted)(const struct region *region),
                         enum evacuation_mode mode) {
  choose_candidates(is_wanted);
  if (!has_candidates())
    return;
  start_remembering();
  continue_remembering(SIZE_MAX);
  while (has_candidates()) {
    /* A copy that does not fit at a region's end wastes less than half of that region. */
    size_t room = mode == USING_RESERVE ? free_count() << heap.region_shift >> 1 : SIZE_MAX;
    struct region *const *candidates;
    size_t count = take_candidates(room, &candidates);
    evacuate(candidates, count, mode);
  }
}

/* What it would cost to empty this region for a large object. SIZE_MAX if that cannot be done. */
static size_t cost_of_emptying(const struct region *region) {
  const struct region *home = home_of(begin_of(region));
  if (state_of(home) == FREE)
    return 0;
  return home->is_pinned ? SIZE_MAX : MIN(home->live_bytes, heap.region_size);
}

/* The cheapest run of COUNT regions to empty, or null. */
static struct region *choose_window(size_t count) {
  struct region *best = NULL;
  size_t best_cost = SIZE_MAX, cost = 0, length = 0;
  for (struct region *last = heap.regions + UNUSED_REGIONS; last < heap.regions + heap.region_count;
       last++) {
    if (cost_of_emptying(last) == SIZE_MAX) {
      cost = length = 0;
      continue;
    }
    cost += cost_of_emptying(last);
    if (length == count)
      cost -= cost_of_emptying(last - count);
    else
      length++;
    if (length == count && cost < best_cost) {
      best = last + 1 - count;
      best_cost = cost;
    }
  }
  return best_cost ? best : NULL;
}

/* There may be enough free regions for a large object, but not side by side. */
static void make_room_for(size_t count) {
  struct region *window = count + RESERVE_REGIONS <= free_count() ? choose_window(count) : NULL;
  if (!window)
    return;
  stop_promoting();
  window_begin = home_of(begin_of(window));
  window_end = window + count;
  fence_regions(window_begin, window_end);
  evacuate_all(is_in_window, ORDINARY);
  unfence_regions(window_begin, window_end);
}

void collect_fully(size_t needed_bytes) {
  abandon_cycle();
  for (struct region *region = take_nursery(); region; region = region->next) {
    note_all_starts(region);
    clear_addresses(&region->remembered);
    set_generation(region, OLD);
  }
  g1wb_drain(NULL, NULL);
  mark_exactly();
  start_sweeping();
  continue_sweeping(SIZE_MAX);

  may_drop_candidates = false;
  sparse_bytes = heap.region_size / 100 * (needed_bytes ? LAST_RESORT_PERCENT : SPARSE_PERCENT);
  evacuate_all(is_sparse_and_free_to_move, USING_RESERVE);
  evacuate_all(is_sparse_and_pinned, needed_bytes ? LAST_RESORT : ORDINARY);
  if (regions_for_object(needed_bytes) > 1)
    make_room_for(regions_for_object(needed_bytes));
  may_drop_candidates = true;

  reset_cycle();
  add_to_counter(G1WB_GC_FULL_COLLECTIONS, 1);
}
