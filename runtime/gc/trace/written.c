/* SPDX-License-Identifier: MIT */
/* A card leads to three misses of the cache in a row: its own, its bits', and its objects'. So a
   worker takes many sheets at once, and fetches each of those ahead. */
#include "written.h"

#include "scan.h"

enum { SHEETS_AT_ONCE = 32 };

/* The granules of a card, or of a part of one, that belong to objects which must be looked at. */
struct written {
  size_t first;
  unsigned bits;
};
enum { PART_LENGTH = 8, PART_SIZE = PART_LENGTH * GRANULE, GRANULE_WORDS = GRANULE / sizeof(word) };
_Static_assert(SHEET_SIZE / PART_SIZE == 32, "a sheet's parts are the bits of a uint32_t");

void search_cards(struct walk *walk, enum card_state wanted, enum card_state taken) {
  walk->wanted_cards = wanted;
  walk->taken_cards = taken;
  walk->sheets_left = walk->sheet_count = touched_sheet_count();
  walk->last_traced = NULL;
}

static size_t take_sheets(struct walk *walk, size_t *numbers) {
  size_t count = 0;
  lock_walk(walk);
  size_t left = walk->sheets_left, next = walk->next_sheet;
  while (count < SHEETS_AT_ONCE && left) {
    size_t end = MIN(next + left, walk->sheet_count);
    size_t found = take_sheet(walk->wanted_cards, next, end);
    if (found < end)
      numbers[count++] = found++;
    left -= found - next;
    next = found < walk->sheet_count ? found : 0;
  }
  walk->next_sheet = next;
  atomic_store_explicit(&walk->sheets_left, left, memory_order_relaxed);
  unlock_walk(walk);
  return count;
}

/* A bit for each word of the part that points into the heap. No branch here could be predicted. */
ALWAYS_INLINE uint32_t words_into_heap(const struct view *view, const word *words) {
  uint32_t bits = 0;
#pragma GCC unroll 16
  for (size_t i = PART_SIZE / sizeof(word); i--;)
    bits += bits + (((peek(words + i) - (word)view->begin) & ADDRESS_BITS) < view->size);
  return bits;
}

/* Most of those lead nowhere, so the bits are asked before any object is looked for. */
ALWAYS_INLINE bool may_matter(const struct view *view, word value) {
  size_t offset = (value - (word)view->begin) & ADDRESS_BITS;
  offset &= -(size_t)(offset < view->size); /* the program may have changed it */
  unsigned flags = peek_byte(view->flags + (offset >> view->region_shift));
  size_t granule = offset / GRANULE & -(size_t)((flags & wanted_flag(view->generation)) != 0);
  word bits = unreached_bits(view->blocks + granule / WORD_BITS, view->generation);
  return (granule != 0) &
         (((flags & special_flags(view->generation)) != 0) | (bits >> granule % WORD_BITS & 1));
}

ALWAYS_INLINE void scan_written(struct view *view, struct written written) {
  word *words = (word *)(view->begin + written.first * GRANULE);
  count_as_initialised(words, PART_SIZE);
  unsigned mattering = config.trace ? ~0U : 0; /* it may decode any word */
  for (uint32_t bits = mattering ? 0 : words_into_heap(view, words); bits; bits &= bits - 1)
    mattering |= (unsigned)may_matter(view, peek(words + lowest_bit(bits)))
                 << lowest_bit(bits) / GRANULE_WORDS;
  const struct region *head = region_of(written.first)->head;
  for (mattering &= written.bits; mattering;) {
    size_t granule = written.first + lowest_bit(mattering);
    char *object = address_of(head ? first_granule_of(head) : previous_start(granule));
    char *begin = address_of(granule), *end = MIN((char *)words + PART_SIZE, end_of_object(object));
    mattering &= mattering - 1;
    if (begin < object || begin >= end)
      continue;
    mattering &= ~0U << (granule_at(end + HEADER_SIZE) - written.first);
    if (view->generation == OLD && object == view->worker->walk->last_traced)
      remember(view->worker, (word *)begin, 0); /* it was traced while this card was pending */
    scan_part(view, object, begin, end);
  }
}

/* Marking scans an object that it has not reached yet by itself. It sets the marks before it looks
   at a card, and this takes the card before it reads them, so one of the two sees the other.

   A young walk passes over the objects that marking has found dead, whose slots may dangle. */
ALWAYS_INLINE word bits_to_scan(const struct region *region, const struct block *block,
                                enum generation generation) {
  if (generation == OLD)
    return __atomic_load_n(&block->marks, __ATOMIC_SEQ_CST);
  return peek(&block->old) & ~block->young & (region->needs_sweep ? block->marks : ~(word)0);
}

ALWAYS_INLINE struct written part_at(size_t first, enum generation generation) {
  const struct region *region = region_of(first), *head = region->head;
  const unsigned all = (1 << PART_LENGTH) - 1;
  if (!head)
    return (struct written){
        first,
        (unsigned)(bits_to_scan(region, block_of(first), generation) >> first % WORD_BITS) & all};
  size_t start = first_granule_of(head);
  bool matters =
      bits_to_scan(head, block_of(start), generation) && has_references(address_of(start));
  return (struct written){first, matters ? all : 0};
}

/* A bit for each of four cards that is in STATE. Another thread may be dirtying one. */
__attribute__((no_sanitize("thread"))) static inline uint32_t four_cards_in(const uint8_t *cards,
                                                                            uint8_t state) {
  uint32_t other = ((uint32_t)cards[0] | (uint32_t)cards[1] << 8 | (uint32_t)cards[2] << 16 |
                    (uint32_t)cards[3] << 24) ^
                   state * 0x01010101U;
  _Static_assert(REMEMBERED < 3 && (CLEAN & 3) == 3, "two bits tell a card's state");
  return (~(other | other >> 1) & 0x01010101U) * 0x10204080U >> 28;
}

/* Takes the sheet's wanted cards, and gives a bit for each of their parts. */
ALWAYS_INLINE uint32_t take_cards(const struct walk *walk, size_t sheet,
                                  enum generation generation) {
  uint8_t *cards = card_at(begin_of_sheet(sheet));
  uint8_t wanted = (uint8_t)walk->wanted_cards, taken = (uint8_t)walk->taken_cards;
  uint32_t found = 0, parts = 0, length = (1U << card_shift) / PART_SIZE;
  for (unsigned i = 0; i < (unsigned)SHEET_SIZE >> card_shift; i += 4)
    found |= four_cards_in(cards + i, wanted) << i;
  for (; found; found &= found - 1) {
    if (generation == YOUNG)
      cards[lowest_bit(found)] = taken;
    if (generation == YOUNG || change_card(cards + lowest_bit(found), wanted, taken))
      parts |= ((1U << length) - 1) << lowest_bit(found) * length;
  }
  if (parts && taken != CLEAN)
    note_sheet(walk->taken_cards, sheet);
  return parts;
}

ALWAYS_INLINE void scan_sheets(struct worker *worker, const size_t *sheets, size_t count,
                               enum generation generation) {
  struct written fetching[PREFETCH_DISTANCE];
  struct view view = view_of(worker, generation);
  size_t first = 0, last = 0;
  for (const size_t *sheet = sheets; sheet < sheets + count; sheet++)
    for (uint32_t parts = take_cards(worker->walk, *sheet, generation); parts; parts &= parts - 1) {
      struct written written =
          part_at((*sheet * SHEET_SIZE + lowest_bit(parts) * PART_SIZE) / GRANULE, generation);
      if (!written.bits)
        continue;
      __builtin_prefetch(address_of(written.first));
      __builtin_prefetch(address_of(written.first + PART_LENGTH - 1));
      if (last - first == PREFETCH_DISTANCE)
        scan_written(&view, fetching[first++ % PREFETCH_DISTANCE]);
      fetching[last++ % PREFETCH_DISTANCE] = written;
    }
  while (first < last)
    scan_written(&view, fetching[first++ % PREFETCH_DISTANCE]);
  worker->top = view.top;
  size_t cards = (last * PART_SIZE + ((size_t)1 << card_shift) - 1) >> card_shift;
  worker->tally.cards += cards;
  worker->tally.scanned_bytes += cards * card_cost();
}

bool reach_from_cards(struct worker *worker) {
  size_t numbers[SHEETS_AT_ONCE], count = 0;
  size_t found = worker->walk->sheets_left ? take_sheets(worker->walk, numbers) : 0;
  for (size_t i = 0; i < found; i++) {
    char *begin = begin_of_sheet(numbers[i]);
    if (worker->generation == YOUNG && !has_old_objects(region_at(begin)))
      continue;
    numbers[count++] = numbers[i];
    __builtin_prefetch(card_at(begin));
    __builtin_prefetch(block_of(granule_at(begin)));
    __builtin_prefetch(block_of(granule_at(begin + SHEET_SIZE - 1)));
  }
  if (worker->generation == YOUNG)
    scan_sheets(worker, numbers, count, YOUNG);
  else
    scan_sheets(worker, numbers, count, OLD);
  return found;
}
