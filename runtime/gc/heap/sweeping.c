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

static inline void add_block(struct census *census, word old) {
  if (!old)
    return;
  census->old_granules += ~old ? count_bits(old) : WORD_BITS;
  census->holes += ~old ? count_bits(old << 1 & ~old) : 0;
}

static void settle(struct region *region, struct census census) {
  size_t old_granules = census.old_granules;
  bool is_empty = !old_granules && !(*flags_of(region) & HAS_YOUNG) && !region->is_held;
  if (config.debug & G1WB_GC_POISON && !region->head && !region->is_held)
    poison_holes(region);
  else if (config.debug & G1WB_GC_POISON && is_empty)
    memset(begin_of(region), POISON, GRANULE + region->large_size);
  if (heap.has_new_holes)
    region->longest_hole = SIZE_MAX;
  region->hole_count = census.holes;
  region->is_used_up = false;
  if (is_empty)
    release_region(region);
  else
    set_old_bytes(region, old_granules * (region->head ? region->large_size : GRANULE));
}

static void leave_nursery(struct region *region) {
  region->is_claimed = false;
  for (size_t i = 0; i < length_of(region); i++)
    flags_of(region)[i] &= (uint8_t) ~(HAS_YOUNG | MAY_MOVE);
}

static void sweep_young(struct region *region) {
  struct census census = {0};
  FOR_EACH_BLOCK (block, region) {
    block->starts &= block->old;
    block->young = 0;
    add_block(&census, block->old);
  }
  if (census.old_granules &&
      !region->old_bytes) /* a collection passes over the cards of such a region */
    set_cards(region, CLEAN);
  leave_nursery(region);
  settle(region, census);
}

void sweep_nursery(void) {
  struct region *first = heap.nursery;
  heap.nursery = NULL;
  for (struct region *region = first, *next; region; region = next) {
    next = region->next;
    sweep_young(region);
  }
}

void sweep_nursery_and_keep_it(void) {
  struct region *first = heap.nursery;
  heap.nursery = NULL;
  for (struct region *region = first, *next; region; region = next) {
    next = region->next;
    struct census census = {0}, with_young = {0};
    FOR_EACH_BLOCK (block, region) {
      add_block(&with_young, block->old);
      block->starts &= block->old;
      block->young &= block->old;
      block->old &= ~block->young;
      add_block(&census, block->old);
    }
    leave_nursery(region);
    if (with_young.old_granules > census.old_granules)
      note_young(region);
    settle(region, (struct census){census.old_granules, with_young.holes});
  }
}

void start_sweeping(void) {
  FOR_EACH_REGION (region)
    region->needs_sweep = true;
  next_to_sweep = 0;
}

/* find_object may read the bits meanwhile, and asks the marks until the sweep is finished. */
static struct census keep_marked(const struct region *region) {
  struct census census = {0};
  FOR_EACH_BLOCK (block, region) {
    block->starts &= block->marks | block->young;
    block->old = block->marks;
    add_block(&census, block->marks);
  }
  return census;
}

static void finish_sweep(struct region *region, struct census census) {
  FOR_EACH_BLOCK (block, region)
    block->marks = 0;
  region->needs_sweep = region->is_claimed = false;
  heap.has_new_holes = true;
  settle(region, census);
}

void sweep(struct region *region) {
  if (region->needs_sweep && !region->is_claimed)
    finish_sweep(region, keep_marked(region));
}

bool continue_sweeping(size_t count) {
  for (; count && next_to_sweep < heap.touched_count; count--)
    sweep(&heap.regions[next_to_sweep++]);
  return next_to_sweep == heap.touched_count;
}

/* Under the lock, a search may add to the start bits of young objects, and realloc may resize. */
void claim_sweeps(struct sweeps *sweeps) {
  sweeps->count = 0;
  for (size_t i = 0; i < REGIONS_AT_ONCE && next_to_sweep < heap.touched_count; i++) {
    struct region *region = &heap.regions[next_to_sweep++];
    if (*flags_of(region) != IN_USE)
      sweep(region);
    if (region->needs_sweep) {
      region->is_claimed = true;
      sweeps->regions[sweeps->count++] = region;
    }
  }
}

void do_sweeps(struct sweeps *sweeps) {
  for (size_t i = 0; i < sweeps->count; i++)
    sweeps->results[i] = keep_marked(sweeps->regions[i]);
}

void finish_sweeps(const struct sweeps *sweeps) {
  for (size_t i = 0; i < sweeps->count; i++)
    finish_sweep(sweeps->regions[i], sweeps->results[i]);
}
