/* SPDX-License-Identifier: MIT */
/* Maps the card table, makes regions young or old, and searches the table for dirty cards. */
#include "cards/table.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct g1wb_card_table g1wb_card_table;
struct g1wb_layout g1wb_layout;

/* A sweep reads this many words of cards at once; the table is padded to match. */
enum { SWEEP_WORDS = 4, SWEEP_BYTES = SWEEP_WORDS * sizeof(uintptr_t) };

/* A large table is this many private mappings of one file, at most. */
enum { SMALLEST_PATTERN = 1 << 20, MOST_PATTERNS = 512 };

/* Makes the first cards of the table clean without touching them, and says how many. Untouched
   anonymous memory would read as dirty. So the kernel copies each page from a small file of clean
   cards, when it is first written. */
static size_t map_clean_cards(uint8_t *cards, size_t count) {
  size_t pattern = SMALLEST_PATTERN, mapped = 0;
  while (count / pattern > MOST_PATTERNS)
    pattern *= 2;
  struct rlimit file_size; /* a write past it is a fatal signal */
  if (count < 2 * pattern || getrlimit(RLIMIT_FSIZE, &file_size) || file_size.rlim_cur < pattern)
    return 0;
  int file = memfd_create("g1wb clean cards", MFD_CLOEXEC);
  if (file < 0)
    return 0;
  memset(cards, G1WB_CARD_CLEAN, pattern);
  if (write(file, cards, pattern) == (ssize_t)pattern)
    while (count - mapped >= pattern && mmap(cards + mapped, pattern, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED)
      mapped += pattern;
  close(file);
  return mapped;
}

int g1wb_table_create(const struct g1wb_config *config, size_t region_size, size_t card_size) {
  uintptr_t begin = (uintptr_t)config->heap;
  size_t heap_size = config->heap_size;
  if (!begin || !heap_size || (begin | heap_size) % region_size || heap_size - 1 > ~begin)
    return EINVAL;

  size_t card_bytes = (heap_size / card_size + SWEEP_BYTES - 1) / SWEEP_BYTES * SWEEP_BYTES;
  size_t young_bytes = (heap_size / region_size + 7) / 8;
  bool has_sheets = g1wb_unit_traits & G1WB_TRAIT_STOPS_ANYWHERE;
  size_t table_bytes =
      card_bytes + young_bytes + (has_sheets ? G1WB_ZONES + (heap_size >> G1WB_SHEET_SHIFT) : 0);
  uint8_t *cards =
      mmap(NULL, table_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (cards == MAP_FAILED)
    return ENOMEM;
  _Static_assert(G1WB_CARD_DIRTY == 0, "untouched memory holds the cards of young regions");
  if (config->starts_young) {
    memset(cards + card_bytes, 0xff, young_bytes);
  } else {
    size_t mapped = map_clean_cards(cards, card_bytes);
    memset(cards + mapped, G1WB_CARD_CLEAN, card_bytes - mapped);
  }

  g1wb_layout = (struct g1wb_layout){.region_shift = (unsigned)__builtin_ctzl(region_size),
                                     .card_shift = (unsigned)__builtin_ctzl(card_size),
                                     .heap_size = heap_size,
                                     .table_bytes = table_bytes,
                                     .young = (_Atomic uint8_t *)(cards + card_bytes)};
  g1wb_card_table = (struct g1wb_card_table){.heap_begin = begin,
                                             .heap_size = heap_size,
                                             .cards = cards,
                                             .biased_cards = (uintptr_t)cards - begin / card_size};
  if (has_sheets) {
    g1wb_card_table.watched = cards + card_bytes + young_bytes;
    g1wb_card_table.biased_sheets = (uintptr_t)g1wb_card_table.watched + G1WB_ZONES -
                                    (uintptr_t)cards / ((1 << G1WB_SHEET_SHIFT) / card_size);
  }
  return 0;
}

static size_t exposed_bytes(void) {
  return g1wb_card_count() / 8 + 1;
}

void g1wb_table_destroy(void) {
  if (g1wb_layout.exposed)
    munmap((void *)g1wb_layout.exposed, exposed_bytes());
  munmap(g1wb_card_table.cards, g1wb_layout.table_bytes);
  g1wb_card_table = (struct g1wb_card_table){0};
  g1wb_layout = (struct g1wb_layout){0};
}

_Atomic uint8_t *g1wb_exposed_cards(void) {
  _Atomic uint8_t *known = g1wb_layout.exposed;
  if (known)
    return known;
  void *fresh = mmap(NULL, exposed_bytes(), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (fresh != MAP_FAILED && !atomic_compare_exchange_strong(&g1wb_layout.exposed, &known, fresh))
    munmap(fresh, exposed_bytes());
  return g1wb_layout.exposed;
}

/* An old region that becomes young is empty. */
static void forget_exposed(size_t region) {
  _Atomic uint8_t *bits = g1wb_layout.exposed;
  unsigned shift = g1wb_layout.region_shift - g1wb_layout.card_shift;
  for (size_t card = region << shift; bits && card < (region + 1) << shift; card++)
    if (bits[card / 8])
      bits[card / 8] &= (uint8_t) ~(1 << card % 8);
}

static int set_regions(void *begin, size_t size, bool young) {
  unsigned shift = g1wb_layout.region_shift;
  if (!g1wb_range_in_heap(begin, size) || ((uintptr_t)begin | size) % ((size_t)1 << shift))
    return EINVAL;

  size_t first = ((uintptr_t)begin - g1wb_card_table.heap_begin) >> shift;
  for (size_t region = first; region < first + (size >> shift); region++) {
    uint8_t bit = (uint8_t)(1U << region % 8);
    if (!young)
      atomic_fetch_and(&g1wb_layout.young[region / 8], (uint8_t)~bit);
    else if (!(atomic_fetch_or(&g1wb_layout.young[region / 8], bit) & bit))
      forget_exposed(region);
  }
  /* Queues may still name these cards; whoever takes such an entry drops it. */
  memset(g1wb_card_of((uintptr_t)begin), young ? G1WB_CARD_DIRTY : G1WB_CARD_CLEAN,
         size >> g1wb_layout.card_shift);
  return 0;
}

int g1wb_set_young(void *begin, size_t size) {
  return set_regions(begin, size, true);
}

int g1wb_set_old(void *begin, size_t size) {
  return set_regions(begin, size, false);
}

static bool stretch_is_clean(const uint8_t *card) {
  const uintptr_t *words = (const uintptr_t *)card;
  uintptr_t all = UINTPTR_MAX;
#pragma GCC unroll 4
  for (size_t i = 0; i < SWEEP_WORDS; i++)
    all &= __atomic_load_n(&words[i], __ATOMIC_RELAXED);
  return all == UINTPTR_MAX;
}

uint8_t *g1wb_next_dirty_card(uint8_t *card) {
  uint8_t *cards = g1wb_card_table.cards;
  size_t count = g1wb_card_count();
  size_t last_in_region = ((size_t)1 << (g1wb_layout.region_shift - g1wb_layout.card_shift)) - 1;
  for (size_t i = (size_t)(card - cards); i < count; i++) {
    if (i % SWEEP_BYTES == 0 && stretch_is_clean(cards + i))
      i += SWEEP_BYTES - 1;
    else if (!g1wb_card_is_dirty(cards + i))
      continue;
    else if (g1wb_card_is_young(cards + i))
      i |= last_in_region;
    else
      return cards + i;
  }
  return NULL;
}
