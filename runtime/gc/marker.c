/* SPDX-License-Identifier: MIT */
/* A depth-first search from an explicit stack, with the marks in the bitmap. */
#include "marker.h"

#include "exposed.h"
#include "memcheck.h"
#include "mutators.h"
#include "postponing.h"
#include "promotion.h"
#include "roots.h"

#include <string.h>

/* The top of the stack of marked objects that are still to be scanned. An odd entry is a place in a
   large object, whose scan goes on from there. */
static char **grey;

/* So much of a large object is scanned at once. */
enum { CHUNK_BYTES = 4096 };

/* An object waits for this many others after it is prefetched. */
enum { PREFETCH_DISTANCE = 8 };

/* Sweeping a region reads its bitmap, which costs as much as scanning this part of it. */
enum { SWEEP_DISCOUNT = 64 };

static size_t next_to_sweep;

bool has_spared;

/* What the inner loop needs of `heap` and `grey`. In a local, GCC can keep it in registers; it must
   assume that any store of a word changes a global. */
struct marker {
  char *begin;
  size_t size;
  unsigned region_shift;
  const uint8_t *states;
  struct bitmap_words *bitmap;
  char **grey;
};

static inline struct marker load_marker(void) {
  return (struct marker){heap.begin, heap.size, heap.region_shift, heap.states, heap.bitmap, grey};
}

/* Any word will do. */
static inline void mark_with(struct marker *marker, word value) {
  size_t offset = (value - HEADER_SIZE - (word)marker->begin) & ADDRESS_BITS;
  if (offset >= marker->size || marker->states[offset >> marker->region_shift] != SNAPSHOT)
    return;
  struct bitmap_words *bits = marker->bitmap + offset / BYTES_PER_BITMAP_WORD;
  uintptr_t bit = (uintptr_t)1 << offset / 8 % WORD_BITS;
  if (bits->starts & ~bits->marks & bit) {
    bits->marks |= bit;
    *marker->grey++ = marker->begin + offset + HEADER_SIZE;
  }
}

static void mark_word(word value) {
  struct marker marker = load_marker();
  mark_with(&marker, value);
  grey = marker.grey;
}

void mark_value(void *value, void *unused) {
  (void)unused;
  count_as_initialised(&value, sizeof value);
  char **top = grey;
  mark_word((word)value);
  /* What a weak reference gave may have been in a slot for a moment, as on an interpreter's stack.
   */
  if (last_weak_read == marking_number && grey > top && *header_of(*top) & WEAKLY_HELD)
    has_spared = true;
}

static void mark_object(char *object) {
  mark_word((word)object);
}

static void mark_slot(void **slot, void *unused) {
  (void)unused;
  word value = *(word *)slot;
  size_t offset = offset_in_heap(value);
  if (offset < heap.size && is_reference(value, offset))
    mark_word(value);
}

/* A mutator may be writing a word. Its pre-write barrier has then logged the old value. */
__attribute__((no_sanitize("thread"))) static inline void
mark_words(struct marker *marker, const char *begin, const char *end) {
  count_as_initialised(begin, (size_t)(end - begin));
  for (const word *place = (const word *)begin; place < (const word *)end; place++)
    mark_with(marker, *(const volatile word *)place);
}

static void mark_from_young(const struct region *region) {
  struct marker marker = load_marker();
  FOR_EACH_OBJECT (object, region)
    if (kind_of(object) != BYTES)
      mark_words(&marker, object, end_of_object(object));
  grey = marker.grey;
}

static void mark_stack_object(char *object) {
  region_at(object)->is_pinned = true;
  mark_object(object);
}

void take_snapshot(void) {
  grey = heap.marking_stack;
  heap.marks_are_final = has_spared = has_postponed_finalizers = false;
  marking_number++;
  FOR_EACH_REGION (region) {
    region->is_pinned = region->pins;
    if (state_of(region) == OLD) {
      set_state(region, SNAPSHOT);
      region->live_bytes = 0;
    }
  }
  for (size_t i = 0; i < exposed_objects.capacity; i++)
    if (exposed_objects.places[i])
      region_at(exposed_objects.places[i])->is_pinned = true;
  FOR_EACH_REGION (region) {
    visit_pinned_objects(region, mark_object);
    if (state_of(region) == YOUNG)
      mark_from_young(region);
  }
  visit_stack_objects(mark_stack_object);
  visit_root_slots(mark_slot, NULL);
}

/* Returns the bytes that it has scanned. */
static inline size_t scan(struct marker *marker, char *entry) {
  char *end;
  if ((uintptr_t)entry % 2) {
    entry--;
    end = home_of(entry)->top;
  } else {
    word header = *header_of(entry);
    heap.regions[(size_t)(entry - marker->begin) >> marker->region_shift].live_bytes +=
        size_in(header);
    if ((header & KIND_BITS) == BYTES)
      return 2 * HEADER_SIZE;
    end = entry - HEADER_SIZE + size_in(header);
  }
  if (end - entry > CHUNK_BYTES && region_at(entry)->head) {
    end = entry + CHUNK_BYTES;
    *marker->grey++ = end + 1;
  }
  mark_words(marker, entry, end);
  return (size_t)(end - entry) + HEADER_SIZE;
}

bool continue_marking(size_t bytes) {
  struct marker marker = load_marker();
  char **const bottom = heap.marking_stack;
  char *fetching[PREFETCH_DISTANCE];
  size_t first = 0, last = 0;
  for (size_t done = 0;; done += scan(&marker, fetching[first++ % PREFETCH_DISTANCE])) {
    for (; last - first < PREFETCH_DISTANCE && marker.grey > bottom && done < bytes; last++) {
      fetching[last % PREFETCH_DISTANCE] = *--marker.grey;
      __builtin_prefetch(header_of(*marker.grey));
    }
    if (first == last)
      break;
  }
  grey = marker.grey;
  return grey == bottom;
}

static char *fate_of(char *object) {
  return is_marked(object) ? object : NULL;
}

void spare_read_objects(void) {
  FOR_EACH_REGION (region)
    if (state_of(region) == SNAPSHOT)
      for (const struct watch *weak = region->weak_references; weak; weak = weak->next)
        if (weak->read_in_marking == marking_number)
          mark_object(weak->object);
  has_spared |= grey > heap.marking_stack;
}

void mark_finalizable(void) {
  const struct watch *due_before = self.due;
  FOR_EACH_REGION (region)
    if (state_of(region) == SNAPSHOT)
      settle_watches(region, fate_of, &self.due);
  visit_due_slots(mark_slot, NULL);
  if (has_spared)
    postpone_finalizers(self.due, due_before);
}

static void trace_grey_objects(void) {
  while (grey > heap.marking_stack) {
    char *object = *--grey;
    region_at(object)->live_bytes += size_in(*header_of(object));
    visit_slots(object, mark_slot, NULL);
  }
}

void mark_exactly(void) {
  take_snapshot();
  trace_grey_objects();
  mark_finalizable();
  trace_grey_objects();
}

void start_sweeping(void) {
  drop_saved_words();
  settle_exposed_objects(SNAPSHOT, fate_of);
  stop_promoting();
  heap.marks_are_final = true;
  next_to_sweep = 0;
}

static void make_old(const struct region *region, bool keeps_unmarked) {
  for (struct bitmap_words *bits = bitmap_at(begin_of(region)); bits < bitmap_at(end_of(region));
       bits++)
    *bits = (struct bitmap_words){.starts = keeps_unmarked ? bits->starts : bits->marks};
  set_state(region, OLD);
}

static void poison_unmarked(const struct region *region) {
  FOR_EACH_OBJECT (object, region)
    if (!is_marked(object))
      memset(header_of(object), POISON, size_in(*header_of(object)));
}

bool continue_sweeping(size_t bytes) {
  for (size_t done = 0; done < bytes && next_to_sweep < heap.touched_count; next_to_sweep++) {
    struct region *region = heap.regions + next_to_sweep;
    if (state_of(region) != SNAPSHOT)
      continue;
    if (config.debug & G1WB_GC_POISON)
      poison_unmarked(region);
    if (region->live_bytes)
      make_old(region, false);
    else
      release_region(region);
    done += heap.region_size / SWEEP_DISCOUNT;
  }
  return next_to_sweep == heap.touched_count;
}

void abandon_marking(void) {
  drop_saved_words();
  FOR_EACH_REGION (region)
    if (state_of(region) == SNAPSHOT)
      make_old(region, true);
}
