/* SPDX-License-Identifier: MIT */
/* A depth-first search from an explicit stack. */
#include "reach.h"

#include "scan.h"
#include "waiters.h"

/* So much of a large object is scanned at once. */
enum { CHUNK_BYTES = 4096 };

static unsigned flags_behind(size_t offset) {
  return peek_byte(heap.flags + MIN(offset >> heap.region_shift, heap.region_count));
}

/* If two workers list one block, that does no harm. Nor can both leave it out, since each looks
   before it sets its bit. */
static void note_slot(struct worker *worker, word *slot, word value) {
  size_t offset = (size_t)((char *)slot - heap.begin);
  if (offset >= heap.size) {
    *(struct outer_slot *)append(&worker->outer_slots, sizeof(struct outer_slot)) =
        (struct outer_slot){slot, value};
    return;
  }
  word *slots = heap.moves[offset / BLOCK_SIZE].slots, any = 0;
  for (size_t i = 0; i < GRANULE / sizeof(word); i++)
    any |= peek(&slots[i]);
  if (!any)
    *(size_t *)append(&worker->blocks_with_slots, sizeof(size_t)) = offset / BLOCK_SIZE;
  add_bits(&slots[offset % BLOCK_SIZE / sizeof(word) / WORD_BITS], bit_of(offset / sizeof(word)),
           worker->walk->is_shared);
}

/* Roots are all visited again before a candidate is evacuated, so only cards are remembered. What
   `trace` has decoded has no card that is known. */
void remember(struct worker *worker, const word *place, size_t offset) {
  if ((size_t)((const char *)place - heap.begin) >= heap.size) {
    if (place && worker->holder)
      heap.flags[offset >> heap.region_shift] &= (uint8_t)~IS_CANDIDATE;
  } else if (change_card(card_at(place), CLEAN, REMEMBERED)) {
    note_sheet(REMEMBERED, sheet_at(place));
    worker->tally.remembered_cards++;
  }
}

__attribute__((noinline)) void follow(struct worker *worker, word *place, word value,
                                      enum meaning meaning) {
  size_t offset = offset_in_heap(value), start = offset / GRANULE;
  unsigned flags = flags_behind(offset);
  bool is_shared = worker->walk->is_shared;
  if (meaning == NUMBER)
    return;
  if (worker->generation == OLD && !(start = find_old_start(start)))
    return;
  if (worker->generation == YOUNG &&
      (flags & IS_LARGE || !(peek(&block_of(start)->starts) & bit_of(start))) &&
      !(start = find_start(start)))
    return;
  if (flags & MAY_MOVE && meaning == REFERENCE)
    note_slot(worker, place, value);
  else if (flags & MAY_MOVE)
    add_bits(&heap.moves[start / WORD_BITS].pinned, bit_of(start), is_shared);
  if (flags & IS_CANDIDATE && worker->generation == OLD)
    remember(worker, place, offset);
  if (unreached_bits(block_of(start), worker->generation) & bit_of(start) &&
      claim_bit(reached_bits(block_of(start), worker->generation), start, is_shared))
    push(worker, address_of(start));
}

void reach_young(void *worker, word *place, bool is_exact) {
  struct view view = view_of(worker, YOUNG);
  reach(&view, place, is_exact);
  view.worker->top = view.top;
}

void reach_old(void *worker, word *place, bool is_exact) {
  struct view view = view_of(worker, OLD);
  reach(&view, place, is_exact);
  view.worker->top = view.top;
}

static bool is_wanted(const struct worker *worker, word value) {
  return flags_behind(offset_in_heap(value)) & wanted_flag(worker->generation);
}

/* Its key is never younger than it is, so no card has to lead there. */
static void scan_ephemeron(struct worker *worker, struct g1wb_gc_ephemeron *ephemeron) {
  word key = peek(&ephemeron->has_object) ? peek((word *)&ephemeron->key) : 0;
  size_t start = is_wanted(worker, key) ? find_start(offset_in_heap(key) / GRANULE) : 0;
  if (start && !has_reached(worker, address_of(start))) {
    await(worker->walk, (struct waiter){address_of(start), (word)ephemeron, true, 0});
    return;
  }
  if (start)
    follow(worker, (word *)&ephemeron->key, key, REFERENCE);
  worker->visit(worker, (word *)&ephemeron->value, true);
}

__attribute__((noinline)) void scan_specially(struct worker *worker, char *object, char *begin,
                                              char *end) {
  if (layout_number_of(object) == EPHEMERON)
    scan_ephemeron(worker, (struct g1wb_gc_ephemeron *)object);
  else
    visit_traced(worker, object, begin, end);
}

void reach_word(struct worker *worker, const word *place, word value) {
  if (worker->observe)
    worker->observe(worker, place, value);
  else if (is_wanted(worker, value))
    follow(worker, NULL, value, PERHAPS_REFERENCE);
}

void reach_value_with(struct worker *worker, char *key, word value) {
  if (has_reached(worker, key))
    reach_value(worker, value);
  else if (is_wanted(worker, value))
    await(worker->walk, (struct waiter){key, value, false, 0});
}

void reach_pointer(struct worker *worker, void **pointer) {
  worker->holder = NULL;
  if (worker->observe)
    worker->observe(worker, NULL, (word)*pointer);
  else if (is_wanted(worker, (word)*pointer))
    follow(worker, (word *)pointer, (word)*pointer, REFERENCE);
}

__attribute__((noinline)) static void wake_waiters(struct worker *worker, char *key) {
  for (size_t number = take_waiters(worker->walk, key); number;) {
    struct waiter waiter = waiter_numbered(worker->walk, number);
    if (waiter.is_ephemeron)
      scan_ephemeron(worker, (struct g1wb_gc_ephemeron *)waiter.value);
    else
      reach_value(worker, waiter.value);
    number = waiter.next;
  }
}

bool wake_missed_waiters(struct worker *worker) {
  bool has_missed = false;
  for (size_t number = 1; number <= waiter_count(worker->walk); number++) {
    char *key = waiter_numbered(worker->walk, number).key;
    if (has_reached(worker, key) && first_waiter(key)) {
      wake_waiters(worker, key);
      has_missed = true;
    }
  }
  return has_missed;
}

/* A hole that its thread has not come to has a start bit, which an ambiguous word may have hit. */
static size_t forget_hole(size_t granule) {
  __atomic_fetch_and(&block_of(granule)->starts, ~bit_of(granule), __ATOMIC_RELAXED);
  __atomic_fetch_and(&block_of(granule)->old, ~bit_of(granule), __ATOMIC_RELAXED);
  return GRANULE;
}

static void scan_with_worker(struct worker *worker, char *object, char *begin, char *end) {
  struct view young = view_of(worker, YOUNG), old = view_of(worker, OLD);
  worker->generation == YOUNG ? scan_part(&young, object, begin, end)
                              : scan_part(&old, object, begin, end);
  worker->top = worker->generation == YOUNG ? young.top : old.top;
}

static size_t scan_large(struct worker *worker, char *entry) {
  if (!region_at(entry)->head)
    return forget_hole(granule_at(entry));
  char *object = address_of(first_granule_of(region_at(entry)->head));
  char *begin = entry - (uintptr_t)entry % 2, *end = end_of_object(object);
  if (entry == object)
    worker->tally.reached_bytes += size_of(object);
  if (!has_references(object) || begin >= end) /* g1wb_gc_realloc may have cut it */
    return GRANULE;
  if (end - begin > CHUNK_BYTES && (layout_of(object)->like != TRACED || config.trace_part)) {
    end = begin + CHUNK_BYTES;
    push(worker, end + 1);
  }
  scan_with_worker(worker, object, begin, end);
  return (size_t)(end - begin);
}

/* Any entry. */
__attribute__((noinline)) static void scan_slowly(struct worker *worker, char *object) {
  header own = (uintptr_t)object % 2 ? 0 : read_header(object);
  size_t size = (size_t)own & SIZE_BITS, granule = granule_at(object);
  if (own & IS_AWAITED)
    wake_waiters(worker, object);
  if (!size) {
    worker->tally.scanned_bytes += scan_large(worker, object);
    return;
  }
  for (size_t end = granule + size / GRANULE; granule < end; granule = next_block(granule))
    add_bits(reached_bits(block_of(granule), worker->generation), bits_between(granule, end),
             worker->walk->is_shared);
  worker->tally.reached_bytes += size;
  worker->tally.scanned_bytes += has_references(object) ? size : 2 * GRANULE;
  if (has_references(object))
    scan_with_worker(worker, object, object, object + size - HEADER_SIZE);
}

/* What a header says of an object that needs nothing special, and has under WORD_BITS words. The
   next is often of the same kind. */
struct shape {
  header own;
  const struct layout *layout;
  word granules, edges; /* a bit for each */
  size_t size, cost;
};

ALWAYS_INLINE bool learn_shape(struct shape *shape, header own) {
  size_t size = (size_t)own & SIZE_BITS;
  const struct layout *layout = layout_numbered((unsigned)(own >> LAYOUT_SHIFT) % MOST_LAYOUTS);
  if (size - 1 >= WORD_BITS * sizeof(word) || own & IS_AWAITED || is_special(layout) ||
      is_under_memcheck)
    return false;
  word edges = first_edges_of(layout, (size - HEADER_SIZE) / sizeof(word));
  *shape = (struct shape){own,   layout, bit_of(size / GRANULE) - 1,
                          edges, size,   edges ? size : 2 * GRANULE};
  return true;
}

ALWAYS_INLINE void scan(struct view *view, struct shape *shape, char *object) {
  struct worker *worker = view->worker;
  if (__builtin_expect((uintptr_t)object % 2 || (read_header(object) != shape->own &&
                                                 !learn_shape(shape, read_header(object))),
                       false)) {
    worker->top = view->top;
    scan_slowly(worker, object);
    view->top = worker->top;
    return;
  }
  size_t granule = (size_t)(object - view->begin) / GRANULE;
  struct block *block = view->blocks + granule / WORD_BITS;
  word bits = shape->granules << granule % WORD_BITS;
  add_bits(reached_bits(block, view->generation), bits, view->is_shared);
  if (__builtin_expect(bits >> (WORD_BITS - 1), false) &&
      (bits = shape->granules >> 1 >> (WORD_BITS - 1 - granule % WORD_BITS)))
    add_bits(reached_bits(block + 1, view->generation), bits, view->is_shared);
  worker->tally.reached_bytes += shape->size;
  worker->tally.scanned_bytes += shape->cost;
  visit_by_mask((word *)object, shape->edges, shape->layout, reach, view);
}

ALWAYS_INLINE void drain_as(struct worker *worker, size_t bytes, enum generation generation,
                            bool is_shared) {
  struct view view = view_of(worker, generation);
  view.is_shared = is_shared;
  struct shape shape = {.own = ~(header)0};
  char *fetching[PREFETCH_DISTANCE];
  size_t first = 0, last = 0, enough = worker->tally.scanned_bytes + bytes;
  while (worker->tally.scanned_bytes < enough) {
    if (view.top > worker->bottom) {
      char *object = fetching[last++ % PREFETCH_DISTANCE] = *--view.top;
      __builtin_prefetch(object - HEADER_SIZE);
      __builtin_prefetch(object + GRANULE);
      if (last - first < PREFETCH_DISTANCE)
        continue;
    } else if (first == last) {
      break;
    }
    scan(&view, &shape, fetching[first++ % PREFETCH_DISTANCE]);
  }
  worker->top = view.top;
  while (last > first)
    push(worker, fetching[--last % PREFETCH_DISTANCE]);
}

void drain(struct worker *worker, size_t bytes) {
  if (worker->walk->is_shared)
    worker->generation == YOUNG ? drain_as(worker, bytes, YOUNG, true)
                                : drain_as(worker, bytes, OLD, true);
  else
    worker->generation == YOUNG ? drain_as(worker, bytes, YOUNG, false)
                                : drain_as(worker, bytes, OLD, false);
}
