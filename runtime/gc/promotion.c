/* SPDX-License-Identifier: MIT */
/* Copies get their room by next fit: from hole to hole, and never back. */
#include "promotion.h"

#include "nursery.h"

/* An object that is bigger than this, or that fits none of the next MOST_TRIES holes, goes into the
   fresh region. Otherwise it could use up all holes, and a long time, looking for one. */
enum { LARGEST_IN_HOLE = 512, MOST_TRIES = 8 };

/* A region that is fuller than this is not worth searching. */
enum { RECYCLED_PERCENT = 90 };

struct room promotion_room;
size_t uncopied_old_bytes;

/* While promotion_room is a hole: the fresh region, and the regions whose holes come next. */
static bool is_filling_holes;
static struct room fresh_room;
static struct region *recycled;

static bool has_space(const struct room *room, size_t size) {
  return size <= (size_t)(room->end - room->top);
}

/* The first place at or after HEADER where no object begins. */
static char *skip_objects(const struct region *region, char *header) {
  while (header < end_of(region) && bitmap_at(header)->starts & bit_at(header))
    header += size_in(*(word *)header);
  return header;
}

static void open_next_hole(void) {
  struct room *room = &promotion_room;
  if (!room->region || room->end == end_of(room->region)) {
    if (!recycled) {
      *room = fresh_room;
      is_filling_holes = false;
      return;
    }
    *room = (struct room){.end = first_header_of(recycled), .region = recycled};
    recycled->top = end_of(recycled);
    recycled = recycled->next;
  }
  room->top = skip_objects(room->region, room->end);
  room->end = next_start(room->region, room->top);
}

char *promote_slowly(size_t size, size_t spare_regions) {
  for (int i = 0; is_filling_holes && size <= LARGEST_IN_HOLE && i < MOST_TRIES &&
                  !has_space(&promotion_room, size);
       i++)
    open_next_hole();
  struct room *room =
      is_filling_holes && !has_space(&promotion_room, size) ? &fresh_room : &promotion_room;
  if (!has_space(room, size)) {
    struct region *region = take_regions(regions_for_object(size), OLD, spare_regions);
    if (!region)
      return NULL;
    region->top = region->head ? first_header_of(region) + size : end_of(region);
    if (region->head)
      return first_header_of(region);
    *room = (struct room){first_header_of(region), end_of(region), region};
  }
  room->top += size;
  return room->top - size;
}

static void ignore_card(void *begin, void *end, void *unused) {
  (void)begin, (void)end, (void)unused;
}

void promote_nursery_in_place(void) {
  g1wb_drain(ignore_card, NULL); /* no slot will refer to a young object */
  for (struct region *region = take_nursery(); region; region = region->next) {
    note_all_starts(region);
    clear_addresses(&region->remembered);
    region->live_bytes = (size_t)(region->top - begin_of(region));
    uncopied_old_bytes += region->live_bytes;
    set_generation(region, OLD);
  }
}

bool has_holes_to_fill(void) {
  return is_filling_holes && recycled;
}

size_t recycle_holes(void) {
  size_t bytes = 0;
  struct region **end = &recycled;
  FOR_EACH_REGION (region)
    if (state_of(region) == OLD && !is_promoting_into(region) &&
        region->live_bytes < heap.region_size / 100 * RECYCLED_PERCENT) {
      *end = region;
      end = &region->next;
      bytes += heap.region_size - region->live_bytes;
    }
  *end = NULL;
  fresh_room = promotion_room;
  promotion_room = (struct room){0};
  is_filling_holes = true;
  return bytes;
}

void stop_promoting(void) {
  promotion_room = fresh_room = (struct room){0};
  is_filling_holes = false;
  recycled = NULL;
}

bool is_promoting_into(const struct region *region) {
  return region == promotion_room.region;
}
