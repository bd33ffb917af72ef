/* SPDX-License-Identifier: MIT */
/* Cuts spans from one hole after another. A fresh region is one big hole. */
#include "nursery.h"

#include <string.h>

static struct region *young_regions;
static size_t young_bytes;

/* Kept regions whose holes are still to be used. They end the list of young regions. */
static struct region *unused_regions;

/* The hole that is being used up. */
static struct region *current;
static struct span hole;

void add_to_nursery(struct region *region) {
  region->next = young_regions;
  young_regions = region;
  young_bytes += MAX(regions_for((size_t)(region->top - begin_of(region))), 1) << heap.region_shift;
}

struct region *take_nursery(void) {
  struct region *regions = young_regions;
  young_regions = unused_regions = current = NULL;
  young_bytes = 0;
  hole = (struct span){0};
  return regions;
}

size_t nursery_bytes(void) {
  return young_bytes;
}

/* find_object goes along a row of objects until it meets a zero header. */
static void end_row(char *begin, const char *end) {
  if (begin < end)
    *(word *)begin = 0;
}

void reuse_holes(struct region *region) {
  char *begin = begin_of(region);
  if (config.debug & G1WB_GC_POISON)
    memset(begin, POISON, (size_t)(next_start(region, begin) - begin));
  FOR_EACH_OBJECT (object, region) {
    begin = end_of_object(object);
    char *end = MIN(next_start(region, begin), region->top);
    if (config.debug & G1WB_GC_POISON)
      memset(begin, POISON, (size_t)(end - begin));
    end_row(begin, end);
  }
  add_to_nursery(region);
  unused_regions = region;
}

static bool open_next_hole(void) {
  if (current && hole.end < end_of(current)) {
    hole.begin = end_of_object(hole.end + HEADER_SIZE);
  } else if (unused_regions) {
    current = unused_regions;
    unused_regions = current->next;
    hole.begin = first_header_of(current);
    hole.dirty_end = end_of(current);
  } else {
    struct region *fresh = take_regions(1, YOUNG, RESERVE_REGIONS);
    if (!fresh)
      return false;
    current = fresh;
    hole = (struct span){first_header_of(fresh), end_of(fresh), fresh->top};
    fresh->top = hole.begin;
    add_to_nursery(fresh);
    return true;
  }
  hole.end = next_start(current, hole.begin);
  return true;
}

bool take_span(size_t least, size_t wanted, struct span *span) {
  while ((size_t)(hole.end - hole.begin) < least)
    if (!open_next_hole())
      return false;
  char *begin = hole.begin;
  hole.begin += MIN((size_t)(hole.end - begin), MAX(least, wanted));
  *span = (struct span){begin, hole.begin, MAX(begin, MIN(hole.begin, hole.dirty_end))};
  end_row(begin, hole.begin);
  end_row(hole.begin, hole.end);
  note_start(begin);
  current->top = MAX(current->top, hole.begin);
  return true;
}
