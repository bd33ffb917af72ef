/* SPDX-License-Identifier: MIT */
/* Tells the barrier what to watch, and serves programs that were built with other barriers than
   gc=typed and gc=plain choose. */
#include "cards.h"

enum { MOST_QUEUED_CARDS = 4096 };

unsigned card_shift;
static bool are_barriers_needed, are_barriers_held;

static bool has_own_barrier(void) {
  return g1wb_card_table.watched;
}

/* Only `trace` knows what the words of its objects mean, so with one every zone is watched. */
static bool watches_zones(void) {
  return has_own_barrier() && !config.trace;
}

/* Barriers and markers may be at these cards meanwhile, and a dirty one is never wrong. */
__attribute__((no_sanitize("thread"))) void dirty_cards(const char *begin, const char *end) {
  memset(card_at(begin), DIRTY, (size_t)(card_at(end - 1) - card_at(begin)) + 1);
  memset(heap.sheets[DIRTY] + sheet_at(begin), 1, sheet_at(end - 1) - sheet_at(begin) + 1);
}

/* A sheet has at least four cards. */
static void change_cards_of(size_t sheet, uint8_t from, uint8_t to) {
  typedef uint8_t __attribute__((vector_size(4), may_alias)) four;
  four *cards = (four *)card_at(begin_of_sheet(sheet));
  for (size_t i = 0, count = (SHEET_SIZE >> card_shift) / sizeof *cards; i < count; i++)
    cards[i] ^= (four)(cards[i] == from) & (uint8_t)(from ^ to);
}

void change_all_cards(enum card_state from, enum card_state to) {
  for (size_t sheet = 0, end = touched_sheet_count(); (sheet = take_sheet(from, sheet, end)) < end;
       sheet++) {
    if (!has_old_objects(region_at(begin_of_sheet(sheet))))
      continue;
    change_cards_of(sheet, (uint8_t)from, (uint8_t)to);
    if (to != CLEAN)
      note_sheet(to, sheet);
  }
}

/* For the regions from FIRST up to END. Barriers are reading the zones. */
__attribute__((no_sanitize("thread"))) static void set_zones(size_t first, size_t end, bool value) {
  uintptr_t zone = (uintptr_t)begin_of(heap.regions + first) >> G1WB_ZONE_SHIFT;
  uintptr_t last = ((uintptr_t)begin_of(heap.regions + end) - 1) >> G1WB_ZONE_SHIFT;
  for (size_t count; zone <= last; zone += count) {
    count = MIN(last + 1 - zone, G1WB_ZONES - zone % G1WB_ZONES);
    memset(g1wb_card_table.watched + zone % G1WB_ZONES, value, count);
  }
}

static void watch_region(const struct region *region) {
  if (watches_zones())
    set_zones(index_of(region), index_of(region) + length_of(region), true);
}

void note_young(struct region *region) {
  if (*flags_of(region) & HAS_YOUNG)
    return;
  for (size_t i = 0; i < length_of(region); i++)
    flags_of(region)[i] |= HAS_YOUNG;
  watch_region(region);
  region->next = heap.nursery;
  heap.nursery = region;
}

void hold_barriers(bool holds) {
  are_barriers_held = holds;
  __atomic_store_n(&g1wb_card_table.heap_size, are_barriers_needed && !holds ? heap.size : 0,
                   __ATOMIC_RELAXED);
}

/* The verifier takes a card that is clean after a store for a barrier that is missing. */
void watch_values(enum watched which) {
  if (!has_own_barrier() || config.debug & G1WB_GC_VERIFY)
    which = ALL_VALUES;
  are_barriers_needed = which != NO_VALUES;
  hold_barriers(are_barriers_held);
  if (!watches_zones() || which == NO_VALUES)
    return;
  set_zones(0, heap.touched_count, which == ALL_VALUES);
  for (const struct region *young = heap.nursery; young; young = young->next)
    watch_region(young);
}

/* Dirties the cards where a store within one of the barrier's regions could be of a young object.
 */
static void make_up_for_filters(void) {
  size_t count = g1wb_region_size() >> heap.region_shift, done = SIZE_MAX;
  for (const struct region *young = heap.nursery; young; young = young->next)
    for (size_t i = index_of(young); i < index_of(young) + length_of(young); i++) {
      if (i / count != done)
        dirty_cards(begin_of(heap.regions + i / count * count),
                    begin_of(heap.regions + MIN((i / count + 1) * count, heap.region_count)));
      done = i / count;
    }
}

void make_up_for_barriers(void) {
  if (has_filtered_barriers())
    make_up_for_filters();
  if (!has_own_barrier())
    memset(heap.sheets[DIRTY], 1, touched_sheet_count());
}

/* barrier=g1 also queues each card, which the table has anyway. */
static void discard_queued_cards(void *unused) {
  g1wb_refine(NULL, unused, NULL);
}

void take_over_cards(void) {
  card_shift = (unsigned)__builtin_ctzl(g1wb_card_size());
  g1wb_set_backlog_limit(MOST_QUEUED_CARDS, discard_queued_cards, NULL);
  if (has_own_barrier() && !watches_zones())
    memset(g1wb_card_table.watched, 1, G1WB_ZONES);
  if (has_own_barrier())
    heap.sheets[DIRTY] = g1wb_card_table.watched + G1WB_ZONES;
}
