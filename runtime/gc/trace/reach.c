/* SPDX-License-Identifier: MIT */
/* A depth-first search from an explicit stack. An object gets the bit of its first granule when it
   is reached, and the others when it is scanned, since only then is its header in the cache. Each
   function is compiled once for each generation. */
#include "reach.h"

#include "gc/common/memcheck.h"
#include "waiters.h"

/* So much of a large object is scanned at once. */
enum { CHUNK_BYTES = 4096 };

/* An object or a card waits for this many others after it is prefetched. */
enum { PREFETCH_DISTANCE = 8 };

/* The world may be running while old objects are marked. A store then leaves a dirty card. */
__attribute__((no_sanitize("address", "thread"))) static inline word read_word(const word *place) {
  return *(const volatile word *)place;
}

ALWAYS_INLINE word unreached_bits(const struct block *block, enum generation generation) {
  return generation == YOUNG ? block->young : block->old & ~block->marks;
}

ALWAYS_INLINE unsigned flags_behind(size_t offset) {
  return heap.flags[MIN(offset >> heap.region_shift, heap.region_count)];
}

/* What the inner loops need of the heap and the worker. In a local, GCC can keep it in registers;
   it must assume that any store of a word changes the originals. */
struct view {
  struct worker *worker;
  enum generation generation;
  char **top;
  char *begin;
  size_t size;
  unsigned region_shift;
  const uint8_t *flags;
  struct block *blocks;
  bool has_tags;
};

ALWAYS_INLINE struct view view_of(struct worker *worker, enum generation generation) {
  return (struct view){worker,     generation,  worker->top,
                       heap.begin, heap.size,   heap.region_shift,
                       heap.flags, heap.blocks, config.is_reference};
}

ALWAYS_INLINE void set_reached(struct block *block, word bits, enum generation generation) {
  if (generation == YOUNG) {
    block->young &= ~bits;
    block->old |= bits;
  } else {
    block->marks |= bits;
  }
}

static void note_slot(struct worker *worker, word *slot, word value) {
  size_t offset = (size_t)((char *)slot - heap.begin);
  if (offset >= heap.size) {
    *(struct outer_slot *)append(&worker->outer_slots, sizeof(struct outer_slot)) =
        (struct outer_slot){slot, value};
    return;
  }
  word *slots = heap.moves[offset / BLOCK_SIZE].slots, any = 0;
  for (size_t i = 0; i < GRANULE / sizeof(word); i++)
    any |= slots[i];
  if (!any)
    *(size_t *)append(&worker->blocks_with_slots, sizeof(size_t)) = offset / BLOCK_SIZE;
  slots[offset % BLOCK_SIZE / sizeof(word) / WORD_BITS] |= bit_of(offset / sizeof(word));
}

/* Roots are all visited again before a candidate is evacuated, so only cards are remembered. What
   `trace` has decoded has no card that is known. */
static void remember(struct worker *worker, const word *place, size_t offset) {
  if ((size_t)((const char *)place - heap.begin) < heap.size)
    worker->remembered_cards += change_card(card_at(place), CLEAN, REMEMBERED);
  else if (place && worker->holder)
    heap.flags[offset >> heap.region_shift] &= (uint8_t)~IS_CANDIDATE;
}

/* Any edge, if its region has one of the flags that the walk looks for. */
__attribute__((noinline)) static void follow(struct worker *worker, word *place, word value,
                                             enum meaning meaning) {
  size_t offset = offset_in_heap(value), start = offset / GRANULE;
  unsigned flags = flags_behind(offset);
  if (meaning == NUMBER)
    return;
  if ((flags & IS_LARGE || !(block_of(start)->starts & bit_of(start))) &&
      !(start = find_start(start)))
    return;
  if (flags & MAY_MOVE && meaning == REFERENCE)
    note_slot(worker, place, value);
  else if (flags & MAY_MOVE)
    heap.moves[start / WORD_BITS].pinned |= bit_of(start);
  if (flags & IS_CANDIDATE && worker->generation == OLD)
    remember(worker, place, offset);
  if (unreached_bits(block_of(start), worker->generation) & bit_of(start)) {
    atomic_thread_fence(memory_order_acquire); /* a large object may have just begun as old */
    set_reached(block_of(start), bit_of(start), worker->generation);
    *worker->top++ = address_of(start);
  }
}

ALWAYS_INLINE unsigned wanted_flag(enum generation generation) {
  return generation == YOUNG ? HAS_YOUNG : IN_USE;
}

/* The flags of regions for which the bits alone do not say whether an edge matters. */
ALWAYS_INLINE unsigned special_flags(enum generation generation) {
  return IS_LARGE | MAY_MOVE | (generation == OLD ? IS_CANDIDATE : 0);
}

ALWAYS_INLINE void reach(void *data, word *place, bool is_exact) {
  struct view *view = data;
  word value = read_word(place);
  size_t offset = (value - (word)view->begin) & ADDRESS_BITS, granule = offset / GRANULE;
  if (offset >= view->size)
    return;
  unsigned flags = view->flags[offset >> view->region_shift];
  if (view->generation == YOUNG && !(flags & HAS_YOUNG))
    return;
  if (__builtin_expect(!(flags & special_flags(view->generation)), true)) {
    struct block *block = view->blocks + granule / WORD_BITS;
    word bit = bit_of(granule);
    if (!(unreached_bits(block, view->generation) & bit))
      return;
    if (__builtin_expect(block->starts & bit && !(is_exact && view->has_tags), true)) {
      set_reached(block, bit, view->generation);
      *view->top++ = view->begin + granule * GRANULE;
      return;
    }
  }
  view->worker->top = view->top;
  follow(view->worker, place, value, is_exact ? meaning_of(value) : PERHAPS_REFERENCE);
  view->top = view->worker->top;
}

static void reach_young(void *worker, word *place, bool is_exact) {
  struct view view = view_of(worker, YOUNG);
  reach(&view, place, is_exact);
  view.worker->top = view.top;
}

static void reach_old(void *worker, word *place, bool is_exact) {
  struct view view = view_of(worker, OLD);
  reach(&view, place, is_exact);
  view.worker->top = view.top;
}

static bool is_wanted(const struct worker *worker, word value) {
  return flags_behind(offset_in_heap(value)) & wanted_flag(worker->generation);
}

/* Its key is never younger than it is, so no card has to lead there. */
static void scan_ephemeron(struct worker *worker, struct g1wb_gc_ephemeron *ephemeron) {
  word key = read_word(&ephemeron->has_object) ? read_word((word *)&ephemeron->key) : 0;
  size_t start = is_wanted(worker, key) ? find_start(offset_in_heap(key) / GRANULE) : 0;
  if (start && !has_reached(worker, address_of(start))) {
    await(worker, (struct waiter){address_of(start), (word)ephemeron, true, 0});
    return;
  }
  if (start)
    follow(worker, (word *)&ephemeron->key, key, REFERENCE);
  worker->visit(worker, (word *)&ephemeron->value, true);
}

__attribute__((noinline)) static void scan_specially(struct worker *worker, char *object,
                                                     char *begin, char *end) {
  if (layout_number_of(object) == EPHEMERON)
    scan_ephemeron(worker, (struct g1wb_gc_ephemeron *)object);
  else
    visit_traced(worker, object, begin, end);
}

ALWAYS_INLINE void scan_part(struct view *view, char *object, char *begin, char *end) {
  const struct layout *layout = layout_of(object);
  count_as_initialised(begin, (size_t)(end - begin));
  if (!((1 << TRACED | 1 << EPHEMERON) >> layout->like & 1)) {
    visit_layout(layout, (word *)object, (word *)begin, (word *)end, reach, view);
    return;
  }
  view->worker->top = view->top;
  scan_specially(view->worker, object, begin, end);
  view->top = view->worker->top;
}

void start_worker(struct worker *worker, enum generation generation) {
  worker->generation = generation;
  worker->visit = generation == YOUNG ? reach_young : reach_old;
  worker->top = worker->bottom = generation == YOUNG ? heap.young_stack : heap.old_stack;
  worker->reached_bytes = worker->remembered_cards = 0;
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
    await(worker, (struct waiter){key, value, false, 0});
}

void reach_pointer(struct worker *worker, void **pointer) {
  worker->holder = NULL;
  if (worker->observe)
    worker->observe(worker, NULL, (word)*pointer);
  else if (is_wanted(worker, (word)*pointer))
    follow(worker, (word *)pointer, (word)*pointer, REFERENCE);
}

__attribute__((noinline)) static void wake_waiters(struct worker *worker, char *key) {
  for (size_t number = take_waiters(key); number;) {
    struct waiter waiter = waiter_numbered(worker, number);
    if (waiter.is_ephemeron)
      scan_ephemeron(worker, (struct g1wb_gc_ephemeron *)waiter.value);
    else
      reach_value(worker, waiter.value);
    number = waiter.next;
  }
}

/* A hole that its thread has not come to has a start bit, which an ambiguous word may have hit. */
static size_t forget_hole(size_t granule) {
  block_of(granule)->old &= ~bit_of(granule);
  block_of(granule)->starts &= ~bit_of(granule);
  if (*flags_of(region_of(granule)) & MAY_MOVE)
    heap.moves[granule / WORD_BITS].pinned &= ~bit_of(granule);
  return GRANULE;
}

__attribute__((noinline)) static size_t scan_large(struct worker *worker, char *entry) {
  if (!region_at(entry)->head)
    return forget_hole(granule_at(entry));
  char *object = address_of(first_granule_of(region_at(entry)->head));
  char *begin = entry - (uintptr_t)entry % 2, *end = end_of_object(object);
  if (entry == object)
    worker->reached_bytes += size_of(object);
  if (!has_references(object))
    return GRANULE;
  if (end - begin > CHUNK_BYTES && (layout_of(object)->like != TRACED || config.trace_part)) {
    end = begin + CHUNK_BYTES;
    *worker->top++ = end + 1;
  }
  struct view view = view_of(worker, worker->generation);
  scan_part(&view, object, begin, end);
  worker->top = view.top;
  return (size_t)(end - begin);
}

/* Returns the bytes that it has read, and adds the object's size to *REACHED. */
ALWAYS_INLINE size_t scan(struct view *view, char *object, size_t *reached) {
  header own = (uintptr_t)object % 2 ? 0 : read_header(object);
  size_t size = (size_t)own & SIZE_BITS;
  if (__builtin_expect(!size || own & IS_AWAITED, false)) {
    view->worker->top = view->top;
    if (own & IS_AWAITED)
      wake_waiters(view->worker, object);
    size_t read = size ? 0 : scan_large(view->worker, object);
    view->top = view->worker->top;
    if (!size)
      return read;
  }
  *reached += size;
  size_t granule = (size_t)(object - view->begin) / GRANULE, count = size / GRANULE;
  struct block *block = view->blocks + granule / WORD_BITS;
  word bits = ~(word)0 << granule % WORD_BITS;
  for (count += granule % WORD_BITS; __builtin_expect(count > WORD_BITS, false);
       count -= WORD_BITS) {
    set_reached(block++, bits, view->generation);
    bits = ~(word)0;
  }
  set_reached(block, bits & ~(word)0 >> (WORD_BITS - count), view->generation);
  if (!has_references(object))
    return 2 * GRANULE;
  scan_part(view, object, object, object + size - HEADER_SIZE);
  return size;
}

ALWAYS_INLINE size_t drain_generation(struct worker *worker, size_t bytes,
                                      enum generation generation) {
  struct view view = view_of(worker, generation);
  char **const bottom = worker->bottom, *fetching[PREFETCH_DISTANCE];
  size_t done = 0, reached = 0;
  for (size_t first = 0, last = 0;;
       done += scan(&view, fetching[first++ % PREFETCH_DISTANCE], &reached)) {
    for (; last - first < PREFETCH_DISTANCE && view.top > bottom && done < bytes; last++) {
      char *object = fetching[last % PREFETCH_DISTANCE] = *--view.top;
      __builtin_prefetch(object - HEADER_SIZE);
      __builtin_prefetch(object + GRANULE);
    }
    if (first == last)
      break;
  }
  worker->top = view.top;
  worker->reached_bytes += reached;
  return done;
}

size_t drain(struct worker *worker, size_t bytes) {
  return worker->generation == YOUNG ? drain_generation(worker, bytes, YOUNG)
                                     : drain_generation(worker, bytes, OLD);
}

/* Most words on a card lead nowhere, so the bits are asked before any object is looked for. It has
   no branch, since none could be predicted. */
ALWAYS_INLINE bool may_matter(const struct view *view, word value) {
  size_t offset = (value - (word)view->begin) & ADDRESS_BITS;
  offset &= -(size_t)(offset < view->size);
  unsigned flags = view->flags[offset >> view->region_shift];
  size_t granule = offset / GRANULE & -(size_t)((flags & wanted_flag(view->generation)) != 0);
  word bits = unreached_bits(view->blocks + granule / WORD_BITS, view->generation);
  return (granule != 0) &
         (((flags & special_flags(view->generation)) != 0) | (bits >> granule % WORD_BITS & 1));
}

/* Cards are taken in groups of this many granules, which is the largest card. */
enum { GROUP_LENGTH = 64 };

/* The old granules of one group that lie on the cards in question. */
struct written {
  size_t first;
  uint64_t bits;
};

static inline size_t first_of(uint64_t bits) {
  return bits ? (size_t)__builtin_ctzll(bits) : GROUP_LENGTH;
}

/* Those from FIRST on. */
static inline uint64_t bits_from(size_t first) {
  return first < GROUP_LENGTH ? UINT64_MAX << first : 0;
}

ALWAYS_INLINE void scan_written(struct view *view, const struct region *region,
                                struct written written) {
  struct worker *worker = view->worker;
  count_as_initialised(address_of(written.first), GROUP_LENGTH * GRANULE);
  for (uint64_t bits = written.bits; bits;) {
    size_t granule = written.first + first_of(bits);
    word *words = (word *)(view->begin + granule * GRANULE);
    bool matters = false;
    for (size_t i = 0; i < GRANULE / sizeof(word); i++)
      matters |= may_matter(view, read_word(words + i));
    if (__builtin_expect(!matters, true)) {
      bits &= bits - 1;
      continue;
    }
    char *object = address_of(region->head ? first_granule_of(region) : previous_start(granule));
    size_t run_end = written.first + first_of(~bits & bits_from(first_of(bits)));
    char *end = MIN(address_of(run_end), end_of_object(object));
    bits &= bits_from(MAX(granule + 1, granule_at(end + HEADER_SIZE)) - written.first);
    if ((char *)words < object || (char *)words >= end)
      continue;
    if (view->generation == OLD && object == worker->last_traced) /* while these were pending */
      for (char *place = (char *)words; place < end; place += GRANULE)
        remember(worker, (word *)place, 0);
    if (view->generation == YOUNG || is_marked(object))
      scan_part(view, object, (char *)words, end);
  }
}

/* Another thread may be dirtying a card, so the search only guesses. */
__attribute__((no_sanitize("thread"))) static inline uint8_t *
next_card(uint8_t *card, const uint8_t *end, enum card_state state) {
  const word ones = ~(word)0 / 255;
  while (card < end && *card != state) {
    card++;
    for (word other;
         card < end && (uintptr_t)card % sizeof(word) == 0 &&
         (size_t)(end - card) >= sizeof(word) &&
         (other = *(word *)card ^ ones * state, !((other - ones) & ~other & ones << 7));)
      card += sizeof(word);
  }
  return card;
}

/* Takes the cards in STATE from *CARD to its group's end, and adds their number to *COUNT. */
ALWAYS_INLINE struct written take_cards(uint8_t **card, bool is_large, enum card_state state,
                                        enum card_state next, enum generation generation,
                                        size_t *count) {
  size_t granule = granule_at(begin_of_card(*card)), length = ((size_t)1 << card_shift) / GRANULE;
  struct written written = {granule / GROUP_LENGTH * GROUP_LENGTH, 0};
  uint64_t old = is_large ? UINT64_MAX : 0;
  for (size_t i = 0; i < GROUP_LENGTH && !is_large; i += WORD_BITS)
    old |= (uint64_t)block_of(written.first + i)->old << i;
  for (uint64_t bits = ~bits_from(length) << granule % GROUP_LENGTH; bits;
       bits = bits << (length - 1) << 1, ++*card) {
    bool is_taken =
        generation == YOUNG ? **card == state : change_card(*card, (uint8_t)state, (uint8_t)next);
    uint64_t own = old & bits & -(uint64_t)is_taken;
    if (generation == YOUNG)
      **card = !is_taken ? **card : own ? (uint8_t)next : CLEAN;
    written.bits |= own;
    *count += own != 0;
  }
  return written;
}

ALWAYS_INLINE size_t scan_cards(struct worker *worker, const struct region *region,
                                enum card_state state, enum card_state next,
                                enum generation generation) {
  struct written fetching[PREFETCH_DISTANCE];
  size_t count = 0;
  uint8_t *card = card_at(begin_of(region));
  const uint8_t *end = end_of_cards(region);
  if (generation == YOUNG && !(card = memchr(card, state, (size_t)(end - card))))
    return 0;
  struct view view = view_of(worker, generation);
  for (size_t first = 0, last = 0;;
       scan_written(&view, region, fetching[first++ % PREFETCH_DISTANCE])) {
    while (last - first < PREFETCH_DISTANCE && (card = next_card(card, end, state)) < end) {
      struct written written = take_cards(&card, region->head, state, next, generation, &count);
      if (!written.bits)
        continue;
      fetching[last++ % PREFETCH_DISTANCE] = written;
      __builtin_prefetch(address_of(written.first + first_of(written.bits)));
      __builtin_prefetch(address_of(written.first + 63 - (size_t)__builtin_clzll(written.bits)));
    }
    if (first == last)
      break;
  }
  worker->top = view.top;
  return count;
}

size_t reach_from_cards(struct worker *worker, const struct region *region, enum card_state state,
                        enum card_state next) {
  worker->last_traced = NULL;
  if (region->head && !has_references(address_of(first_granule_of(region))))
    return 0;
  return worker->generation == YOUNG ? scan_cards(worker, region, state, next, YOUNG)
                                     : scan_cards(worker, region, state, next, OLD);
}
