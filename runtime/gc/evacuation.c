/* SPDX-License-Identifier: MIT */
/* Follows the roots, the logged cards and the remembered sets into the condemned regions. Every
   object that it copies becomes old. Only a header is changed in the original, so `trace` can read
   an object at either address until the regions are freed. */
#include "evacuation.h"

#include "exposed.h"
#include "memcheck.h"
#include "mutators.h"
#include "nursery.h"
#include "postponing.h"
#include "promotion.h"
#include "remembered.h"
#include "roots.h"

#include <string.h>

/* A region with objects that stay becomes old as it is if they fill this part of it, or if this
   many slots refer to them. Otherwise each pause would visit all of those again. */
enum { STAYING_SHARE = 4, MOST_REFERENCES_TO_STAYING = 256 };

/* An object this big is traced only once in a pause, however many of its words lead to it. */
enum { BIG_OBJECT_SIZE = 1024 };

/* The top of the stack of objects whose slots are still to be visited. */
static char **pending;

static size_t spare_regions, copied_bytes;

static struct region *condemned;
static struct address_set traced_big_objects;

/* The object whose slots are being visited. It is null for roots. */
static struct {
  char *begin;
  size_t size;
  bool has_unplaced_reference;
} holder;

static void keep_in_place(char *object) {
  struct region *region = region_at(object);
  word header = *header_of(object);
  if (state_of(region) != CONDEMNED || header & STAYS)
    return;
  *header_of(object) = header | STAYS;
  set_mark(object);
  region->live_bytes += size_in(header);
  *pending++ = object;
}

/* OBJECT is condemned and not yet reached. Returns where it will be. */
static inline char *copy(char *object, word header) {
  size_t size = size_in(header);
  char *room = promotion_room.top;
  if (size <= (size_t)(promotion_room.end - room)) {
    promotion_room.top = room + size;
  } else {
    /* A young object that has its regions to itself can become old where it is. */
    bool is_worth_copying = size <= heap.region_size / 2 || region_at(object)->has_old_cards;
    if (!is_worth_copying || !(room = promote_slowly(size, spare_regions))) {
      add_to_counter(G1WB_GC_UNCOPIED_OBJECTS, is_worth_copying);
      keep_in_place(object);
      return object;
    }
  }
  const char *original = (const char *)header_of(object);
  if (size <= 32) { /* two moves that overlap are cheaper than a call or a loop */
    memcpy(room, original, 16);
    memcpy(room + size - 16, original + size - 16, 16);
  } else if (size <= 64) {
    memcpy(room, original, 32);
    memcpy(room + size - 32, original + size - 32, 32);
  } else {
    memcpy(room, original, size);
  }
  note_promoted(room, size);
  copied_bytes += size;
  char *moved = room + HEADER_SIZE;
  *header_of(object) = (word)moved | FORWARDED;
  *pending = moved;
  pending += (header & KIND_BITS) != BYTES;
  return moved;
}

/* Where a condemned object will be, or null if it has not been reached. */
static char *fate_of(char *object) {
  word header = *header_of(object);
  return !(header & STAYS) ? NULL : header & KIND_BITS ? object : (char *)(header - FORWARDED);
}

/* `trace` may decode a tagged slot into a local, visit that, and encode it again. */
__attribute__((cold)) static void check_slot_outside_holder(void **slot) {
  if (!is_local_variable(slot))
    die("`trace` of the object at %p visited %p, which is outside it; stores there get no barrier, "
        "so keep those slots in an object of their own",
        (void *)holder.begin, (void *)slot);
}

/* Not inline, so that `forward` saves no registers for the many slots that it passes over. */
__attribute__((noinline)) static void forward_reference(void **slot, word value, size_t offset) {
  if (!is_reference(value, offset))
    return;
  bool is_in_holder = (size_t)((char *)slot - holder.begin) < holder.size;
  if (!is_in_holder && holder.begin)
    check_slot_outside_holder(slot);
  if (heap.states[offset >> heap.region_shift] == CONDEMNED) {
    char *object = heap.begin + offset;
    word header = *header_of(object);
    if (!(header & 7))
      die("the slot at %p holds %p, which is no object; try G1WB_GC_DEBUG=verify", (void *)slot,
          (void *)value);
    if (!(header & STAYS) && is_exposed(object))
      keep_in_place(object);
    char *moved = *header_of(object) & STAYS ? fate_of(object) : copy(object, header);
    if (moved != object) {
      *(word *)slot = value + (word)(moved - object);
      return;
    }
  }
  if (is_in_holder)
    remember((word *)slot, region_at(heap.begin + offset));
  else
    holder.has_unplaced_reference = true;
}

static void forward(void **slot, void *unused) {
  (void)unused;
  if ((uintptr_t)slot % sizeof(word))
    die("the slot at %p is not aligned to a word", (void *)slot);
  word value = *(word *)slot;
  size_t offset = offset_in_heap(value);
  if (offset < heap.size && heap.states[offset >> heap.region_shift] >= CANDIDATE)
    forward_reference(slot, value, offset);
}

static inline void hold(char *object) {
  holder.begin = object;
  holder.size = size_in(*header_of(object)) - HEADER_SIZE;
  holder.has_unplaced_reference = false;
}

static inline void forward_slots_of(char *object) {
  hold(object);
  visit_slots(object, forward, NULL);
  if (holder.has_unplaced_reference)
    remember_words(object, end_of_object(object));
}

static void forward_pending(void) {
  while (pending > heap.evacuation_stack)
    forward_slots_of(*--pending);
  holder.begin = NULL;
  holder.size = 0;
}

static bool is_first_trace(char *object) {
  size_t before = traced_big_objects.count;
  return size_in(*header_of(object)) < BIG_OBJECT_SIZE ||
         !add_address(&traced_big_objects, object) || traced_big_objects.count > before;
}

/* The word at PLACE, in an old region, looks like a reference that matters. Visits the slots of
   its object from there up to END at least, and returns where to look next. */
static char *forward_slots_at(char *place, char *end) {
  char *object = find_object(place);
  if (!object || place < object)
    return place + sizeof(word);
  end = MIN(end, end_of_object(object));
  if (kind_of(object) == SLOTS) {
    hold(object);
    for (; place < end; place += sizeof(word))
      forward((void **)place, NULL);
  } else if (kind_of(object) == TRACED && config.trace_part &&
             size_in(*header_of(object)) >= BIG_OBJECT_SIZE) {
    hold(object);
    config.trace_part(object, place, end, forward, NULL);
    if (holder.has_unplaced_reference)
      remember_words(place, end);
  } else if (kind_of(object) == TRACED && is_first_trace(object)) {
    forward_slots_of(object);
  } else if (kind_of(object) == TRACED) {
    remember_words(place, end); /* the card or the set that led here is used up */
  }
  return end;
}

static bool is_staying_old(const void *address) {
  const struct region *home = home_of(address);
  return home->has_old_cards && state_of(home) != CONDEMNED;
}

static void scan_card(char *begin) {
  if (!begin || !is_staying_old(begin))
    return;
  char *end = begin + heap.card_size;
  count_as_initialised(begin, heap.card_size);
  for (char *place = begin; place < end;) {
    enum region_state state = state_behind(*(word *)place);
    if (state == CONDEMNED) {
      place = forward_slots_at(place, end);
      forward_pending(); /* at once, so that an object's copy lies beside those of its children */
      count_as_initialised(begin, heap.card_size); /* copies may have come into it */
      continue;
    }
    if (state == CANDIDATE)
      remember_words(place, place + sizeof(word));
    place += sizeof(word);
  }
}

/* Each card waits for a few others, while its bytes are fetched. */
struct card_queue {
  char *cards[4];
  size_t count;
};

static void fetch_card(void *begin, void *end, void *data) {
  struct card_queue *queue = data;
  for (char *line = begin; line < (char *)end; line += 64)
    __builtin_prefetch(line);
  char **place = &queue->cards[queue->count++ % (sizeof queue->cards / sizeof *queue->cards)];
  scan_card(*place);
  *place = begin;
}

static void scan_logged_cards(void) {
  struct card_queue queue = {0};
  add_to_counter(G1WB_GC_SCANNED_CARDS, g1wb_drain(fetch_card, &queue));
  for (size_t i = 0; i < sizeof queue.cards / sizeof *queue.cards; i++)
    scan_card(queue.cards[i]);
}

/* A region that is kept young gets a new set meanwhile. */
static void scan_remembered_set(struct region *region) {
  enum { AHEAD = 8 };
  struct address_set set = region->remembered;
  region->remembered = (struct address_set){0};
  for (size_t i = 0; i < set.capacity; i++) {
    if (i + AHEAD < set.capacity)
      __builtin_prefetch(set.places[i + AHEAD] ? set.places[i + AHEAD] : set.places);
    char *place = set.places[i];
    if (place && is_staying_old(place) && state_behind(*(word *)place) == CONDEMNED)
      forward_slots_at(place, place + sizeof(word));
  }
  clear_addresses(&set);
}

static void condemn(struct region *region) {
  set_state(region, CONDEMNED);
  region->live_bytes = 0;
}

/* Frees a condemned region, unless objects stay in it. */
static void dispose_of(struct region *region, enum evacuation_mode mode) {
  if (!region->live_bytes) {
    release_region(region);
    return;
  }
  for (struct bitmap_words *bits = bitmap_at(begin_of(region)); bits < bitmap_at(end_of(region));
       bits++)
    *bits = (struct bitmap_words){.starts = bits->marks};
  FOR_EACH_OBJECT (object, region)
    *header_of(object) &= ~(word)STAYS;

  bool is_worth_reusing = mode == LAST_RESORT
                              ? region->live_bytes < heap.region_size
                              : region->live_bytes < heap.region_size / STAYING_SHARE &&
                                    region->remembered.count < MOST_REFERENCES_TO_STAYING;
  if (is_worth_reusing) {
    set_generation(region, YOUNG);
    reuse_holes(region);
    return;
  }
  if (!region->has_old_cards)
    uncopied_old_bytes += MAX(region->live_bytes, heap.region_size);
  clear_addresses(&region->remembered);
  set_generation(region, OLD);
  /* A slot here that found no room in a set could not be logged, since its card was young. */
  if (remembered_sets_overflowed)
    g1wb_post_range(begin_of(region), (size_t)(region->top - begin_of(region)));
}

void evacuate(struct region *const *candidates, size_t count, enum evacuation_mode mode) {
  pending = heap.evacuation_stack;
  spare_regions = mode == USING_RESERVE ? 0 : RESERVE_REGIONS;
  copied_bytes = 0;
  remembered_sets_overflowed = false;
  condemned = take_nursery();
  for (size_t i = 0; i < count; i++) {
    candidates[i]->next = condemned;
    condemned = candidates[i];
  }
  for (struct region *region = condemned; region; region = region->next)
    condemn(region);

  /* Nothing may be copied before all pins are known. */
  visit_stack_objects(keep_in_place);
  for (const struct region *region = condemned; region; region = region->next)
    visit_pinned_objects(region, keep_in_place);
  visit_root_slots(forward, NULL);
  for (struct region *region = condemned; region; region = region->next)
    scan_remembered_set(region);
  log_exposed_objects();
  scan_logged_cards();
  forward_pending();

  const struct watch *due_before = self.due;
  for (struct region *region = condemned; region; region = region->next)
    settle_watches(region, fate_of, &self.due);
  visit_due_slots(forward, NULL);
  forward_pending();

  settle_exposed_objects(CONDEMNED, fate_of);
  add_to_counter(G1WB_GC_COPIED_BYTES, copied_bytes);
  clear_addresses(&traced_big_objects);
  for (struct region *region = condemned, *next; region; region = next) {
    next = region->next;
    dispose_of(region, mode);
  }
  postpone_finalizers(self.due, due_before);
}
