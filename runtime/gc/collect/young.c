/* SPDX-License-Identifier: MIT */
/* Finds the survivors first, and copies only then, when every ambiguous edge to them is known. */
#include "young.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/roots.h"
#include "gc/threads/mutators.h"
#include "gc/trace/moves.h"
#include "gc/trace/waiters.h"
#include "gc/weak/settling.h"

/* A young region becomes old as it is, if more than this part of it survives. */
enum { MOST_COPIED_SHARE = 2 };

/* Fewer young regions are promoted sooner than a helper wakes. */
enum { LEAST_SHARED_REGIONS = 16 };

static struct walk walk;
static struct region *_Atomic next_to_promote;

static struct worker *begin_young_walk(enum card_state wanted, enum card_state taken) {
  begin_walk(&walk, YOUNG);
  search_cards(&walk, wanted, taken);
  heap.has_new_holes = true;
  struct worker *worker = join_walk(&walk);
  worker->locals_end = self.position;
  reach_roots(worker);
  return worker;
}

/* The objects of due finalizers must become old. */
static bool end_young_walk(struct worker *worker, struct limit limit, bool *may_stay_young) {
  bool is_complete = finish_walk(worker, limit);
  *may_stay_young &= is_complete;
  if (is_complete) {
    *may_stay_young &= !settle_unreachable(worker, &self.due, false);
    finish_walk(worker, NO_LIMIT);
    settle_survivors(worker);
  }
  release_worker(worker);
  add_to_counter(G1WB_GC_SCANNED_CARDS, walk.tally.cards);
  return is_complete;
}

static void end_nursery(void) {
  refile_watches(YOUNG);
  sweep_nursery();
}

static bool is_dense(const struct region *region) {
  size_t count = 0;
  FOR_EACH_BLOCK (block, region)
    if (block->old)
      count += count_bits(block->old);
  return (count * GRANULE - region->old_bytes) * MOST_COPIED_SHARE > heap.region_size;
}

static void undo_young_walk(void) {
  forget_waiters(&walk, false);
  cancel_all_moves();
  for (const struct region *region = heap.nursery; region; region = region->next)
    FOR_EACH_BLOCK (block, region)
      block->old &= ~block->young;
}

/* Where roots take long, the nursery is big to make up for that, and so the rest may take long too.
 */
struct young_outcome collect_young(enum card_state taken, size_t most_copied_bytes,
                                   struct limit limit) {
  bool may_copy = most_copied_bytes;
  uint64_t began = nanoseconds();
  for (struct region *region = heap.nursery; region; region = region->next) {
    sweep(region);
    bool is_worth_emptying =
        region->old_bytes < heap.region_size / MOST_COPIED_SHARE || config.debug & G1WB_GC_STRESS;
    if (may_copy && is_worth_emptying && !region->head && !region->is_held)
      allow_moves(region, YOUNG);
  }
  struct worker *worker = begin_young_walk(DIRTY, taken);
  uint64_t after_roots = nanoseconds();
  limit.deadline = after_roots + MAX(limit.deadline, 2 * (after_roots - began));
  if (may_copy && !finish_walk(worker, (struct limit){MIN(most_copied_bytes, limit.bytes), 0}))
    cancel_all_moves();
  bool stay_young = taken == DIRTY, is_complete = end_young_walk(worker, limit, &stay_young);
  if (!is_complete) {
    undo_young_walk();
    promote_all(taken == DIRTY ? CLEAN : taken);
  } else if (may_copy) {
    for (struct region *region = heap.nursery; region; region = region->next)
      if (*flags_of(region) & MAY_MOVE && is_dense(region))
        cancel_moves(region);
    evacuate();
  }
  stay_young ? sweep_nursery_and_keep_it() : end_nursery();
  return (struct young_outcome){is_complete,
                                stay_young,
                                walk.tally.reached_bytes,
                                walk.tally.scanned_bytes,
                                walk.tally.cards,
                                nanoseconds() - after_roots};
}

static void promote_regions(void) {
  for (struct region *region = next_to_promote; region;)
    if (atomic_compare_exchange_weak(&next_to_promote, &region, region->next)) {
      if (!must_seal_holes)
        trim_young(region);
      FOR_EACH_BLOCK (block, region)
        block->old |= block->young;
      region = next_to_promote;
    }
}

void promote_all(enum card_state taken) {
  change_all_cards(DIRTY, taken);
  size_t count = 0;
  for (struct region *region = heap.nursery; region; region = region->next, count++)
    sweep(region);
  next_to_promote = heap.nursery;
  count < LEAST_SHARED_REGIONS || must_seal_holes ? promote_regions() : share_job(promote_regions);
  end_nursery();
}

static bool rejuvenate(struct region *region) {
  *flags_of(region) &= (uint8_t)~IS_CANDIDATE;
  sweep(region);
  if (!region->old_bytes || region->is_held)
    return false;
  FOR_EACH_BLOCK (block, region)
    *block = (struct block){.starts = block->starts, .young = block->old};
  set_old_bytes(region, 0);
  note_young(region);
  allow_moves(region, YOUNG);
  return true;
}

bool collect_candidates(void) {
  bool has_any = false;
  FOR_EACH_REGION (region)
    if (*flags_of(region) & IS_CANDIDATE)
      has_any |= rejuvenate(region);
  if (!has_any) {
    change_all_cards(REMEMBERED, CLEAN);
    return false;
  }
  refile_watches(OLD);
  struct worker *worker = begin_young_walk(REMEMBERED, CLEAN);
  reach_due_objects(worker);
  reach_data_of_finalizers(worker, OLD);
  end_young_walk(worker, NO_LIMIT, &(bool){false});
  evacuate();
  end_nursery();
  return true;
}
