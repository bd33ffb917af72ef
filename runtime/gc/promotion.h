/* SPDX-License-Identifier: MIT */
/* Room in old regions for the copies that a pause makes. It comes first from the holes that the
   last sweep has left between live objects, and then from fresh regions. So only regions that are
   mostly garbage need evacuating. All of this needs the heap's lock. */
#ifndef G1WB_GC_PROMOTION_H
#define G1WB_GC_PROMOTION_H

#include "objects.h"

struct room {
  char *top, *end;
  struct region *region;
};

/* The hole that is being filled; or if there are none, the fresh region. */
extern INTERNAL struct room promotion_room;

/* Counts the regions that have become old in other ways: as they were, or for a new large object.
 */
extern INTERNAL size_t uncopied_old_bytes;

/* Null if no region can be had with SPARE_REGIONS left over. */
char *promote_slowly(size_t size, size_t spare_regions);

/* Records an object of SIZE bytes at HEADER. In a region that is being marked it counts as live. */
static inline void note_promoted(const char *header, size_t size) {
  size_t index = (size_t)(header - heap.begin) >> heap.region_shift;
  struct bitmap_words *bits = bitmap_at(header);
  bool is_being_marked = heap.states[index] == SNAPSHOT;
  heap.regions[index].live_bytes += size;
  bits->starts |= bit_at(header);
  if (is_being_marked)
    bits->marks |= bit_at(header);
}

/* The world is stopped, and there are no candidates. Makes every young object old where it is,
   dead or alive, without tracing any. */
void promote_nursery_in_place(void);

/* Whether copies would still go into holes. */
bool has_holes_to_fill(void);

/* Offers the holes of the OLD regions, after a sweep. Returns their size. */
size_t recycle_holes(void);

/* Lets go of all regions, so that they may be freed or become candidates. */
void stop_promoting(void);

bool is_promoting_into(const struct region *region);

#endif
