/* SPDX-License-Identifier: MIT */
/* Finds the survivors first, and copies only then, when every ambiguous edge to them is known. */
#include "young.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/roots.h"
#include "gc/threads/mutators.h"
#include "gc/trace/moves.h"
#include "gc/weak/settling.h"

/* A young region becomes old as it is, if more than this part of it survives. */
enum { MOST_COPIED_SHARE = 2 };

static struct worker worker;

static void reach_from_all_cards(enum card_state state, enum card_state taken) {
  size_t count = 0;
  FOR_EACH_REGION (region) {
    if (region->needs_sweep && memchr(card_at(begin_of(region)), state,
                                      (size_t)(end_of_cards(region) - card_at(begin_of(region)))))
      sweep(region);
    if (!region->old_bytes || region->needs_sweep)
      continue;
    size_t own = reach_from_cards(&worker, region, state, taken);
    region->has_pending_cards |= own && taken == PENDING;
    count += own;
  }
  add_to_counter(G1WB_GC_SCANNED_CARDS, count);
}

static void begin_walk(void) {
  start_worker(&worker, YOUNG);
  worker.locals_end = self.position;
}

static void end_walk(void) {
  drain(&worker, SIZE_MAX);
  settle_unreachable(&worker, &self.due, false);
  drain(&worker, SIZE_MAX);
  settle_survivors(&worker);
}

static bool is_dense(const struct region *region) {
  size_t count = 0;
  FOR_EACH_BLOCK (block, region)
    if (block->old)
      count += count_bits(block->old);
  return (count * GRANULE - region->old_bytes) * MOST_COPIED_SHARE > heap.region_size;
}

size_t collect_young(enum card_state taken, bool may_copy) {
  for (struct region *region = heap.nursery; region; region = region->next) {
    sweep(region);
    bool is_worth_emptying =
        region->old_bytes < heap.region_size / MOST_COPIED_SHARE || config.debug & G1WB_GC_STRESS;
    if (may_copy && is_worth_emptying && !region->head && !region->is_held)
      allow_moves(region, YOUNG);
  }
  begin_walk();
  reach_roots(&worker);
  reach_from_all_cards(DIRTY, taken);
  end_walk();
  if (may_copy) {
    for (struct region *region = heap.nursery; region; region = region->next)
      if (*flags_of(region) & MAY_MOVE && is_dense(region))
        cancel_moves(region);
    evacuate(&worker);
  }
  sweep_nursery();
  return worker.reached_bytes;
}

static void take_dirty_cards(enum card_state taken) {
  FOR_EACH_REGION (region) {
    uint8_t *card = card_at(begin_of(region)), *end = end_of_cards(region);
    if (!region->old_bytes || !memchr(card, DIRTY, (size_t)(end - card)))
      continue;
    region->has_pending_cards |= taken == PENDING;
    if (taken == CLEAN)
      set_cards(region, CLEAN);
    else
      for (word *cards = (word *)card; cards < (word *)end; cards++)
        *cards |= ~(*cards | *cards >> 1) & ~(word)0 / 255;
  }
}
_Static_assert(DIRTY == 0 && PENDING == 1 && REMEMBERED & 3 && CLEAN & 3, "two bits tell them");

void promote_all(enum card_state taken) {
  take_dirty_cards(taken);
  for (struct region *region = heap.nursery; region; region = region->next) {
    sweep(region);
    trim_young(region);
    FOR_EACH_BLOCK (block, region)
      block->old |= block->young;
  }
  refile_watches(YOUNG);
  sweep_nursery();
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
  if (!has_any)
    return false;
  refile_watches(OLD);
  begin_walk();
  reach_roots(&worker);
  reach_due_objects(&worker);
  reach_data_of_finalizers(&worker, OLD);
  reach_from_all_cards(REMEMBERED, CLEAN);
  end_walk();
  evacuate(&worker);
  sweep_nursery();
  return true;
}
