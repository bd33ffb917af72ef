/* SPDX-License-Identifier: MIT */
/* Evacuation: copies the live objects out of some regions, and frees those. The world is stopped.
 */
#ifndef G1WB_GC_EVACUATION_H
#define G1WB_GC_EVACUATION_H

#include "regions.h"

enum evacuation_mode {
  ORDINARY,
  USING_RESERVE, /* nothing in the candidates is pinned, so the reserve will be won back */
  LAST_RESORT    /* the room between objects that stay is reused, however little it is */
};

/* Evacuates the nursery, and COUNT candidates whose remembered sets are complete. An object stays
   where it is if it is pinned, or if there is no room for a copy. */
void evacuate(struct region *const *candidates, size_t count, enum evacuation_mode mode);

#endif
