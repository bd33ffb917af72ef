/* SPDX-License-Identifier: MIT */
/* A bit for each place where an object can begin, in maps that are made when they are needed. A bit
   that outlasts its object only costs time. */
#include "exposed.h"

#include "unseen-writes.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <limits.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
  AREA_BYTES = 1 << 22,
  WORD_BITS = sizeof(unsigned long) * CHAR_BIT,
  MAP_WORDS = AREA_BYTES / GC_GRANULE_BYTES / WORD_BITS,
  CHAINS = 512
};

struct map {
  struct map *next;
  uintptr_t area;
  atomic_ulong words[MAP_WORDS];
};

static _Atomic(struct map *) chains[CHAINS];
atomic_bool g1wb_boehm_has_exposed;

static struct map *find_map(struct map *map, uintptr_t area) {
  while (map && map->area != area)
    map = map->next;
  return map;
}

static struct map *add_map(uintptr_t area) {
  struct map *map =
      mmap(NULL, sizeof *map, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED)
    return NULL;
  map->area = area;
  g1wb_boehm_has_exposed = true;
  while (!atomic_compare_exchange_weak(&chains[area % CHAINS], &map->next, map)) {
    struct map *other = find_map(map->next, area);
    if (other) {
      munmap(map, sizeof *map);
      return other;
    }
  }
  return map;
}

static void set_bit(const void *object, bool is_exposed) {
  uintptr_t area = (uintptr_t)object / AREA_BYTES;
  size_t place = (uintptr_t)object % AREA_BYTES / GC_GRANULE_BYTES;
  struct map *map = find_map(chains[area % CHAINS], area);
  if (!map && is_exposed && !(map = add_map(area)))
    g1wb_boehm_distrust_barriers("there is no memory to note an object that a library writes");
  unsigned long bit = 1UL << place % WORD_BITS;
  if (!map || !(map->words[place / WORD_BITS] & bit) != is_exposed)
    return;
  if (is_exposed)
    map->words[place / WORD_BITS] |= bit;
  else
    map->words[place / WORD_BITS] &= ~bit;
}

void g1wb_boehm_expose(void *address) {
  void *object = GC_get_manual_vdb_allowed() ? GC_base(address) : NULL;
  if (object && GC_get_kind_and_size(object, NULL) != GC_I_PTRFREE)
    set_bit(object, true);
}

void g1wb_boehm_forget_exposure(void *object) {
  set_bit(object, false);
}

static void scan_map(const struct map *map) {
  for (size_t i = 0; i < MAP_WORDS; i++)
    for (unsigned long bits = map->words[i]; bits; bits &= bits - 1) {
      size_t place = i * WORD_BITS + (size_t)__builtin_ctzl(bits);
      void *object = (void *)(map->area * AREA_BYTES + place * GC_GRANULE_BYTES);
      if (GC_base(object) == object)
        g1wb_boehm_scan_again(object, SIZE_MAX);
      else
        set_bit(object, false);
    }
}

void g1wb_boehm_scan_exposed(void) {
  for (size_t i = 0; g1wb_boehm_has_exposed && i < CHAINS; i++)
    for (const struct map *map = chains[i]; map; map = map->next)
      scan_map(map);
}
