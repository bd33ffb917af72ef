/* SPDX-License-Identifier: MIT */
/* The young regions, and the room in them. Most are fresh. Some were kept by the last pause for
   their pinned objects, and have room only between those. All of this needs the heap's lock. */
#ifndef G1WB_GC_NURSERY_H
#define G1WB_GC_NURSERY_H

#include "objects.h"

/* Room for objects. The taker clears it up to dirty_end, and may do that without the lock. */
struct span {
  char *begin, *end, *dirty_end;
};

/* At least LEAST bytes, and WANTED if they are at hand. False if the heap has no room. */
bool take_span(size_t least, size_t wanted, struct span *span);

/* Makes a young region part of the nursery. */
void add_to_nursery(struct region *region);

/* Empties the nursery, and gives its regions as a list. */
struct region *take_nursery(void);

/* How many bytes of regions it has. */
size_t nursery_bytes(void);

/* For a region that a pause keeps young: makes the room between its objects fit for take_span. */
void reuse_holes(struct region *region);

#endif
