/* SPDX-License-Identifier: MIT */
/* Fills the remembered sets, from single slots, from cards, and from the whole old generation. */
#include "remembered.h"

#include "memcheck.h"

bool remembered_sets_overflowed;
bool may_drop_candidates = true;

/* The next region that continue_remembering scans. */
static size_t next_index;

/* At this count a set takes about as much memory as its region. */
static size_t most_remembered(void) {
  return heap.region_size / sizeof(word) / 4 * 3;
}

void remember(word *slot, struct region *target) {
  if (home_of(slot) == target ||
      (target->remembered.count < most_remembered() && add_address(&target->remembered, slot)))
    return;
  if (state_of(target) == CANDIDATE && may_drop_candidates) {
    set_state(target, OLD);
    clear_addresses(&target->remembered);
  } else {
    g1wb_post_range(slot, sizeof *slot);
    remembered_sets_overflowed = true;
  }
}

/* A mutator may be writing the word. It then logs the card, so the new value is seen later. */
__attribute__((no_sanitize("thread"))) void remember_words(char *begin, char *end) {
  count_as_initialised(begin, (size_t)(end - begin));
  for (word *slot = (word *)begin; slot < (word *)end; slot++) {
    word value = *(volatile word *)slot;
    if (state_behind(value) >= CANDIDATE)
      remember(slot, region_at(heap.begin + offset_in_heap(value)));
  }
}

static void remember_card(void *begin, void *end, void *unused) {
  (void)unused;
  remember_words(begin, end);
}

void refine_cards(void) {
  /* After an overflow it would only meet the same cards again. If the kernel refuses membarrier,
     the cards stay logged for the pause. */
  size_t count = 0;
  if (!remembered_sets_overflowed)
    g1wb_refine(remember_card, NULL, &count);
  add_to_counter(G1WB_GC_SCANNED_CARDS, count);
}

void start_remembering(void) {
  next_index = 0;
}

/* Returns about how many bytes it has read. */
static size_t remember_region(const struct region *region) {
  const struct region *home = home_of(begin_of(region));
  if (!home->has_old_cards)
    return 0;
  if (home->head) {
    if (kind_of(first_header_of(home) + HEADER_SIZE) == BYTES)
      return 0;
    remember_words(begin_of(region), MIN(end_of(region), home->top));
    return heap.region_size;
  }
  FOR_EACH_OBJECT (object, region)
    if (kind_of(object) != BYTES)
      remember_words(object, end_of_object(object));
  return region->live_bytes;
}

bool continue_remembering(size_t bytes) {
  for (size_t done = 0; done < bytes && next_index < heap.touched_count; next_index++)
    done += remember_region(heap.regions + next_index);
  return next_index == heap.touched_count;
}
