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

/* From this many old bytes on, and where survivors are common, each stream has regions of its own.
   But any may take over one of which less than this part is left. */
enum { LEAST_SORTED_BYTES = 8 << 20, ABANDONED_SHARE = 4 };

static struct rovers {
  size_t tract, spans[SIZE_CLASSES];
  size_t first_tract; /* the region that gave it, since the last pause */
} all_rovers[STREAM_COUNT + 1];
static size_t demanded, most_used_bytes;
static bool sorts_streams;

static size_t bottom_granule(void) {
  return first_granule_of(heap.regions + UNUSED_REGIONS);
}

void search_from_the_bottom(size_t used_bytes) {
  most_used_bytes = used_bytes;
  demanded = used_bytes ? MIN(demanded + demanded / 4 + 1, MOST_DEMANDED) : 0;
  bool sorted = sorts_streams;
  sorts_streams =
      !used_bytes && heap.old_bytes >= LEAST_SORTED_BYTES && heap.old_bytes < heap.size / 2;
  /* Even with no new holes, threads have left some of their claims. */
  bool starts_again = heap.has_new_holes || sorted != sorts_streams || !all_rovers->tract;
  for (struct rovers *rovers = all_rovers; rovers <= all_rovers + ANY_STREAM; rovers++) {
    rovers->tract = starts_again ? bottom_granule() : MIN(rovers->tract, rovers->first_tract);
    rovers->first_tract = SIZE_MAX;
    for (size_t i = 0; i < SIZE_CLASSES && starts_again; i++)
      rovers->spans[i] = bottom_granule();
  }
  heap.has_new_holes = false;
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

bool must_seal_holes;

/* At least 1, or a header that the program has overwritten would make a loop endless. */
static size_t length_at(size_t granule) {
  size_t length = small_size_of(address_of(granule)) / GRANULE;
  return length + !length;
}

void seal_hole(struct span hole, size_t top) {
  if (top < hole.end)
    *header_of(address_of(top)) = (header)BYTES << LAYOUT_SHIFT | (hole.end - top) * GRANULE;
  size_t start = hole.first + length_at(hole.first);
  while (start < hole.end) {
    struct block *block = block_of(start);
    word bits = 0;
    for (size_t end = MIN(next_block(start), hole.end); start < end; start += length_at(start))
      bits |= bit_of(start);
    __atomic_fetch_or(&block->starts, bits, __ATOMIC_RELEASE);
  }
}

/* Whether the region is free, or has small objects and known holes. */
static bool is_searchable(struct region *region, unsigned stream, size_t *sweeps) {
  bool is_own = stream == ANY_STREAM || region->stream == stream || region->stream == ANY_STREAM;
  if (is_own && region->needs_sweep && *sweeps < MOST_SWEEPS) {
    ++*sweeps;
    sweep(region);
  }
  if (region->needs_sweep || *flags_of(region) & (IS_LARGE | MAY_MOVE) || region->is_held ||
      region->is_claimed)
    return false;
  return is_own || (region->old_bytes < heap.region_size / ABANDONED_SHARE &&
                    !(*flags_of(region) & HAS_YOUNG));
}

/* With dirty cards, the barriers of new objects have nothing to do. */
static void prepare_for_young(struct region *region, unsigned stream) {
  if (!*flags_of(region))
    open_region(region);
  region->stream = (uint8_t)stream;
  if (!region->old_bytes && !(*flags_of(region) & HAS_YOUNG))
    set_cards(region, DIRTY);
  note_young(region);
}

/* A search goes on from any object to a young granule that follows it, and must find no garbage. */
static void begin_row(size_t granule) {
  *header_of(address_of(granule)) = 0;
}

/* The free granules of a block, from FIRST on. */
static word holes_from(size_t first) {
  return free_bits(block_of(first)) & ~(word)0 << first % WORD_BITS;
}

void cut_tract(struct tract *tract) {
  size_t granule = tract->claim.first;
  word last_bit = 0;
  tract->first = granule / WORD_BITS * WORD_BITS;
  tract->next = tract->count = 0;
  for (size_t end = MIN(tract->first + TRACT_SIZE / GRANULE, tract->claim.end); granule < end;
       granule = next_block(granule)) {
    word holes = holes_from(granule);
    for (word bits = holes & ~(holes << 1 | last_bit); bits; bits &= bits - 1)
      begin_row(tract->first + tract->count * WORD_BITS + lowest_bit(bits));
    last_bit = holes >> (WORD_BITS - 1);
    block_of(granule)->young |= tract->edges[tract->count++] = holes;
  }
  tract->edges[tract->count++] = 0;
  tract->claim.first = granule;
}

size_t extend_row(struct tract *tract, size_t end) {
  if (!tract->is_one_hole || tract->claim.first != end)
    return end;
  tract->claim.first = MIN(end + TRACT_SIZE / GRANULE, tract->claim.end);
  memset(header_of(address_of(end)), 0, (tract->claim.first - end) * GRANULE);
  for (; end < tract->claim.first; end += WORD_BITS)
    __atomic_store_n(&block_of(end)->young, ~(word)0, __ATOMIC_RELEASE);
  return end;
}

static size_t claim_blocks(struct tract *tract, struct region *region, unsigned stream,
                           size_t wanted) {
  struct rovers *rovers = &all_rovers[stream];
  bool takes_all = wanted >= heap.region_size, is_free = !*flags_of(region);
  size_t first = MAX(rovers->tract, first_granule_of(region)), end = end_granule_of(region);
  size_t count = end - first;
  if (!takes_all || !is_free) {
    size_t most = takes_all ? end : MIN(end, (first & -WORD_BITS) + TRACT_SIZE / GRANULE);
    for (count = 0, end = first; end < most && count * GRANULE < wanted; end = next_block(end))
      count += count_bits(holes_from(end));
  }
  rovers->tract = end;
  if (count) {
    rovers->first_tract = MIN(rovers->first_tract, first_granule_of(region));
    prepare_for_young(region, stream);
    region->is_claimed = takes_all;
    *tract = (struct tract){.claim = {first, end}, .is_one_hole = count == end - first};
    if (!takes_all)
      cut_tract(tract);
  }
  region->is_used_up = end == end_granule_of(region);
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

size_t take_tract(struct tract *tract, unsigned stream, size_t wanted) {
  struct rovers *rovers = &all_rovers[stream = sorts_streams ? stream : ANY_STREAM];
  for (size_t sweeps = 0, bytes;;) {
    struct region *region = region_of(rovers->tract);
    if (index_of(region) >= (may_open_regions() ? heap.region_count : heap.touched_count)) {
      if (!demanded)
        return 0;
      demanded -= demanded / 5 + 1;
      rovers->tract = bottom_granule();
    } else if (!is_searchable(region, stream, &sweeps) || !is_worth_a_tract(region)) {
      rovers->tract = end_granule_of(region);
    } else if ((bytes = claim_blocks(tract, region, stream, wanted))) {
      return bytes;
    }
  }
}

/* A bit for each granule of a block that begins LEAST free ones within it. */
static word beginnings_of_runs(word holes, size_t least) {
  size_t length = 1;
  for (; 2 * length <= least; length *= 2)
    holes &= holes >> length;
  return holes & holes >> (least - length);
}

/* The first hole of LEAST granules from FIRST up to END, cut at WANTED. It goes by whole blocks,
   since a branch for each small hole could not be predicted. */
static bool find_hole(size_t first, size_t end, size_t least, size_t wanted, struct span *span) {
  for (size_t run = 0; first < end; first = next_block(first)) {
    word holes = holes_from(first), runs = least < WORD_BITS ? beginnings_of_runs(holes, least) : 0;
    size_t base = first & -WORD_BITS;
    bool goes_on = run + (~holes ? lowest_bit(~holes) : WORD_BITS) >= least;
    if (goes_on || runs) {
      first = goes_on ? base - run : base + lowest_bit(runs);
      *span = (struct span){first, next_granule(first + least, MIN(first + wanted, end), false)};
      return true;
    }
    run = ~holes ? WORD_BITS - 1 - highest_bit(~holes) : run + WORD_BITS;
  }
  return false;
}

static bool search(size_t *rover, unsigned stream, size_t least, size_t wanted, struct span *span) {
  size_t sweeps = 0;
  for (; *rover < heap.size / GRANULE; *rover = end_granule_of(region_of(*rover))) {
    struct region *region = region_of(*rover);
    if (!is_searchable(region, stream, &sweeps) ||
        (*flags_of(region) && region->longest_hole < least))
      continue;
    size_t first = first_granule_of(region), end = end_granule_of(region);
    if ((*rover > first && find_hole(*rover, end, least, wanted, span)) ||
        find_hole(first, end, least, wanted, span))
      return true;
    region->longest_hole = least - 1;
  }
  return false;
}

bool take_span(unsigned stream, size_t least, size_t wanted, struct span *span) {
  stream = sorts_streams ? stream : ANY_STREAM;
  size_t *rover = &all_rovers[stream].spans[MIN(highest_bit(least) / 2, SIZE_CLASSES - 1)];
  wanted = MAX(least, wanted);
  if (!search(rover, stream, least, wanted, span)) {
    continue_sweeping(SIZE_MAX);
    *rover = bottom_granule();
    if (!search(rover, ANY_STREAM, least, wanted, span))
      return false;
  }
  *rover = span->end - 1;
  prepare_for_young(region_of(span->first), stream);
  begin_row(span->first);
  SET_BITS(young, span->first, span->end);
  return true;
}
