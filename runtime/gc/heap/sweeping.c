/* SPDX-License-Identifier: MIT */
/* Each sweep ends by counting the region's old granules. */
#include "sweeping.h"

#include "cards.h"

static size_t next_to_sweep;

static void poison_holes(const struct region *region) {
  size_t end = end_granule_of(region);
  for (size_t hole = first_granule_of(region); (hole = next_granule(hole, end, true)) < end;) {
    size_t hole_end = next_granule(hole, end, false);
    memset(address_of(hole) - HEADER_SIZE, POISON, (hole_end - hole) * GRANULE);
    hole = hole_end;
  }
}

struct tally {
  size_t old_granules, holes;
};

static inline void add_block(struct tally *tally, word old) {
  if (!old)
    return;
  tally->old_granules += ~old ? count_bits(old) : WORD_BITS;
  tally->holes += ~old ? count_bits(old << 1 & ~old) : 0;
}

static void settle(struct region *region, struct tally tally) {
  size_t old_granules = tally.old_granules;
  bool is_empty = !old_granules && !(*flags_of(region) & HAS_YOUNG) && !region->is_held;
  if (config.debug & G1WB_GC_POISON && !region->head && !region->is_held)
    poison_holes(region);
  else if (config.debug & G1WB_GC_POISON && is_empty)
    memset(begin_of(region), POISON, GRANULE + region->large_size);
  region->longest_hole = SIZE_MAX;
  region->hole_count = tally.holes;
  region->is_used_up = false;
  if (is_empty)
    release_region(region);
  else
    set_old_bytes(region, old_granules * (region->head ? region->large_size : GRANULE));
}

static void sweep_young(struct region *region) {
  struct tally tally = {0};
  FOR_EACH_BLOCK (block, region) {
    block->starts &= block->old;
    block->young = 0;
    add_block(&tally, block->old);
  }
  if (tally.old_granules &&
      !region->old_bytes) /* a collection passes over the cards of such a region */
    set_cards(region, CLEAN);
  for (size_t i = 0; i < length_of(region); i++)
    flags_of(region)[i] &= (uint8_t) ~(HAS_YOUNG | MAY_MOVE);
  settle(region, tally);
}

void sweep_nursery(void) {
  struct region *first = heap.nursery;
  heap.nursery = NULL;
  for (struct region *region = first, *next; region; region = next) {
    next = region->next;
    sweep_young(region);
  }
}

void start_sweeping(void) {
  FOR_EACH_REGION (region)
    region->needs_sweep = true;
  next_to_sweep = 0;
}

void sweep(struct region *region) {
  if (!region->needs_sweep)
    return;
  region->needs_sweep = false;
  struct tally tally = {0};
  FOR_EACH_BLOCK (block, region) {
    block->starts &= block->marks | block->young;
    block->old = block->marks;
    add_block(&tally, block->marks);
    block->marks = 0;
  }
  settle(region, tally);
}

bool continue_sweeping(size_t count) {
  for (; count && next_to_sweep < heap.touched_count; count--)
    sweep(&heap.regions[next_to_sweep++]);
  return next_to_sweep == heap.touched_count;
}
