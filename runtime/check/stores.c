/* SPDX-License-Identifier: MIT */
/* The calls that the plugin adds to each store. Most stores go to stacks or hold numbers, and are
   dismissed here without the lock. */
#include "obligations.h"
#include "options.h"

#include "abi/entry-points.h"

/* For the stores that a description reports. A finding takes its line from the stack. */
static site library_site = {.member = "a slot"};

static inline bool may_matter(uintptr_t value) {
  return shadow_at(value) || (runtime.is_reference && runtime.is_reference((const void *)value));
}

static struct epoch *enter_as_mutator(void) {
  return is_collecting() ? NULL : enter();
}

static void note_coverage(const word *slot, site *site) {
  if (site->is_reference && !site->has_run && is_reference(*slot))
    site->has_run = true;
}

static inline void mark_written(shadow *place) {
  if ((*place & (WRITTEN | OPEN)) != WRITTEN)
    *place = (*place | WRITTEN) & ~(shadow)OPEN;
}

__attribute__((noinline)) static void store_watched(const word *slot, uintptr_t old, site *site) {
  if (!is_settled(slot) || !may_matter(old))
    old = 0;
  mark_written(shadow_of(slot));
  ENTERED_IF ((old || may_matter(*slot)) && !is_collecting()) {
    /* The new one first: after `head = node`, the rest of a list must not seem to be unlinked. */
    note_new_value(epoch, slot, old, site);
    if (old)
      note_old_value(epoch, slot, old, *slot);
  }
}

static inline void store_word(const word *slot, uintptr_t old, site *site) {
  shadow *place = find_shadow((uintptr_t)slot);
  if (!place)
    return;
  if (*place & WATCHED)
    store_watched(slot, old, site);
  else if (*place && !(*place & WRITTEN))
    *place |= WRITTEN;
}

__attribute__((noinline)) static void store_with_coverage(const word *slot, uintptr_t old,
                                                          site *site) {
  note_coverage(slot, site);
  store_word(slot, old, site);
}

void g1wb_check_word_written(void *slot, uintptr_t old, void *site) {
  if (options.wants_coverage)
    store_with_coverage(slot, old, site);
  else
    store_word(slot, old, site);
}

__attribute__((noinline)) static void lose_watched_words(void *begin, size_t size) {
  struct epoch *epoch = NULL;
  for (const word *slot = (word *)((uintptr_t)begin & -sizeof(word));
       (char *)slot < (char *)begin + size; slot++)
    if (shadow_at((uintptr_t)slot) && is_settled(slot) && may_matter(*slot)) {
      if (!epoch && !(epoch = enter_as_mutator()))
        return;
      note_old_value(epoch, slot, *slot, 0);
    }
  if (epoch)
    leave(epoch);
}

void g1wb_check_before_write(void *begin, size_t size) {
  if (size && shadow_at((uintptr_t)begin) & WATCHED)
    lose_watched_words(begin, size);
}

__attribute__((noinline)) static void store_words(const word *first, const word *end, site *site) {
  for (const word *slot = first; options.wants_coverage && slot < end; slot++)
    note_coverage(slot, site);
  struct epoch *epoch = NULL;
  for (const word *slot = first; slot < end && shadow_at((uintptr_t)slot);) {
    /* Up to the end of the leaf, the entries lie side by side. */
    shadow *place = shadow_of(slot);
    const word *last =
        slot + MIN((size_t)(end - slot), LEAF_WORDS - (uintptr_t)slot / sizeof(word) % LEAF_WORDS);
    for (; slot < last && *place; slot++, place++) {
      mark_written(place);
      if (*place & WATCHED && may_matter(*slot) && (epoch || (epoch = enter_as_mutator())))
        note_new_value(epoch, slot, 0, site);
    }
  }
  if (epoch)
    leave(epoch);
}

void g1wb_check_after_write(void *begin, size_t size, void *site) {
  if (size >= sizeof(word))
    store_words(first_word(begin), (word *)(((uintptr_t)begin + size) & -sizeof(word)), site);
}

void g1wb_check_stored(void *slot) {
  g1wb_check_after_write(slot, sizeof(word), &library_site);
}

static inline void note_stored_in(const void *container, const void *value, site *site) {
  ENTERED_IF (is_reference((uintptr_t)value) && !is_collecting()) {
    struct block *block = block_at((uintptr_t)container);
    if (block)
      note_hidden_value(epoch, block, (uintptr_t)value, site);
  }
}

void g1wb_check_stored_in(const void *container, const void *value) {
  note_stored_in(container, value, &library_site);
}

void g1wb_check_stored_in_callback(const void *container, const void *value) {
  note_stored_in(container, value, &callback_site);
}

void g1wb_check_removed_from(const void *container, const void *value) {
  ENTERED_IF (is_reference((uintptr_t)value) && !is_collecting())
    note_old_value(epoch, container, (uintptr_t)value, 0);
}
