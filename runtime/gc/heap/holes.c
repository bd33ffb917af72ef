/* SPDX-License-Identifier: MIT */
/* Each kind of request has a rover, which goes up the heap until the next collection. */
#include "holes.h"

#include "cards.h"
#include "sweeping.h"

/* A search passes over unswept regions, once it has swept this many. */
enum { MOST_SWEEPS = 32 };

/* Spans of up to 4 granules share a rover, then those of up to 16, and so on. */
enum { SIZE_CLASSES = 8 };

/* A region gives tracts if this part of it is free, in holes of the demanded length on average.
   That goes down from the second, in granules, as far as it must. */
enum { LEAST_FREE_SHARE = 16, MOST_DEMANDED = 32 };

static size_t tract_rover, span_rovers[SIZE_CLASSES];
static size_t demanded, most_used_bytes;

static size_t bottom_granule(void) {
  return first_granule_of(heap.regions + UNUSED_REGIONS);
}

void search_from_the_bottom(size_t used_bytes) {
  most_used_bytes = used_bytes;
  demanded = used_bytes ? MIN(demanded + demanded / 4 + 1, MOST_DEMANDED) : 0;
  tract_rover = bottom_granule();
  for (size_t i = 0; i < SIZE_CLASSES; i++)
    span_rovers[i] = tract_rover;
}

/* A loop over the bits has one branch that is hard to predict, where one over holes has many. */
static void clear_block(size_t first, word holes) {
  char *begin = (char *)header_of(address_of(first));
  if (count_bits(holes ^ holes << 1) > 4)
    for (; holes; holes &= holes - 1)
      memset(begin + lowest_bit(holes) * GRANULE, 0, GRANULE);
  for (; holes; holes &= holes + (holes & -holes)) {
    word hole = holes & ~(holes + (holes & -holes));
    memset(begin + lowest_bit(hole) * GRANULE, 0, count_bits(hole) * GRANULE);
  }
}

void clear_tract(struct tract *tract) {
  for (size_t i = 0, end; i < tract->count; i = end + 1) {
    for (end = i; !~tract->edges[end];)
      end++;
    if (end > i)
      memset(header_of(address_of(tract->first + i * WORD_BITS)), 0, (end - i) * BLOCK_SIZE);
    clear_block(tract->first + end * WORD_BITS, tract->edges[end]);
  }
  /* The start bits come last, since they let other threads read the rows' headers. */
  word last_bit = 0;
  for (size_t i = 0; i < tract->count; i++) {
    word holes = tract->edges[i];
    tract->edges[i] = holes ^ (holes << 1 | last_bit);
    last_bit = holes >> (WORD_BITS - 1);
    if (holes & tract->edges[i])
      __atomic_fetch_or(&block_of(tract->first)[i].starts, holes & tract->edges[i],
                        __ATOMIC_RELEASE);
  }
}

/* Whether the region is free, or has small objects and known holes. */
static bool is_searchable(struct region *region, size_t *sweeps) {
  if (region->needs_sweep && *sweeps < MOST_SWEEPS) {
    ++*sweeps;
    sweep(region);
  }
  return !region->needs_sweep && !(*flags_of(region) & (IS_LARGE | MAY_MOVE)) && !region->is_held;
}

/* With dirty cards, the barriers of new objects have nothing to do. */
static void prepare_for_young(struct region *region) {
  if (!*flags_of(region))
    open_region(region);
  if (!region->old_bytes && !(*flags_of(region) & HAS_YOUNG))
    set_cards(region, DIRTY);
  note_young(region);
}

/* A search goes on from any object to a young granule that follows it, and must find no garbage. */
static void begin_row(size_t granule) {
  *header_of(address_of(granule)) = 0;
}

static size_t claim_blocks(struct tract *tract, struct region *region, size_t wanted) {
  size_t count = 0, granule = tract_rover / WORD_BITS * WORD_BITS;
  size_t end = MIN(granule + TRACT_SIZE / GRANULE, end_granule_of(region));
  word last_bit = 0;
  tract->first = granule;
  tract->next = tract->count = 0;
  for (; granule < end && count * GRANULE < wanted; granule += WORD_BITS) {
    struct block *block = block_of(granule);
    word holes = free_bits(block) & (granule < first_granule_of(region) ? ~(word)1 : ~(word)0);
    if (holes && !count)
      prepare_for_young(region);
    for (word bits = holes & ~(holes << 1 | last_bit); bits; bits &= bits - 1)
      begin_row(granule + lowest_bit(bits));
    last_bit = holes >> (WORD_BITS - 1);
    block->young |= tract->edges[tract->count++] = holes;
    count += count_bits(holes);
  }
  tract->edges[tract->count++] = 0;
  tract_rover = granule;
  region->is_used_up = granule == end_granule_of(region);
  return count * GRANULE;
}

static bool may_open_regions(void) {
  return !demanded || used_bytes() < most_used_bytes;
}

static bool is_worth_a_tract(const struct region *region) {
  size_t free_bytes = heap.region_size - region->old_bytes;
  if (!*flags_of(region))
    return may_open_regions();
  return !region->is_used_up && free_bytes >= heap.region_size / LEAST_FREE_SHARE &&
         free_bytes / GRANULE >= demanded * region->hole_count;
}

size_t take_tract(struct tract *tract, size_t wanted) {
  for (size_t sweeps = 0, bytes;;) {
    struct region *region = region_of(tract_rover);
    if (index_of(region) >= (may_open_regions() ? heap.region_count : heap.touched_count)) {
      if (!demanded)
        return 0;
      demanded -= demanded / 5 + 1;
      tract_rover = bottom_granule();
    } else if (!is_searchable(region, &sweeps) || !is_worth_a_tract(region)) {
      tract_rover = end_granule_of(region);
    } else if ((bytes = claim_blocks(tract, region, wanted))) {
      return bytes;
    }
  }
}

/* The first hole of LEAST granules from FIRST up to END, cut at WANTED. If there is none, returns
   the length of the longest. */
static size_t find_hole(size_t first, size_t end, size_t least, size_t wanted, struct span *span) {
  size_t longest = 0;
  while (longest < least && (first = next_granule(first, end, true)) < end) {
    *span = (struct span){first, next_granule(first, MIN(first + wanted, end), false)};
    longest = MAX(longest, span->end - first);
    first = span->end;
  }
  return longest;
}

static bool search(size_t *rover, size_t least, size_t wanted, struct span *span) {
  size_t sweeps = 0;
  for (; *rover < heap.size / GRANULE; *rover = end_granule_of(region_of(*rover))) {
    struct region *region = region_of(*rover);
    if (!is_searchable(region, &sweeps) || (*flags_of(region) && region->longest_hole < least))
      continue;
    size_t first = first_granule_of(region), end = end_granule_of(region);
    if (*rover > first && find_hole(*rover, end, least, wanted, span) >= least)
      return true;
    size_t longest = find_hole(first, end, least, wanted, span);
    if (longest >= least)
      return true;
    region->longest_hole = longest;
  }
  return false;
}

bool take_span(size_t least, size_t wanted, struct span *span) {
  size_t *rover = &span_rovers[MIN(highest_bit(least) / 2, SIZE_CLASSES - 1)];
  wanted = MAX(least, wanted);
  if (!search(rover, least, wanted, span)) {
    continue_sweeping(SIZE_MAX);
    *rover = bottom_granule();
    if (!search(rover, least, wanted, span))
      return false;
  }
  *rover = span->end - 1;
  prepare_for_young(region_of(span->first));
  begin_row(span->first);
  SET_BITS(young, span->first, span->end);
  return true;
}
