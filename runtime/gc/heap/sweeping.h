/* SPDX-License-Identifier: MIT */
/* Turns dead objects into holes, and frees the regions that have no others. It changes only bits,
   so it costs a small part of what reading the objects would. This needs the heap's lock. */
#ifndef G1WB_GC_SWEEPING_H
#define G1WB_GC_SWEEPING_H

#include "objects.h"

/* The world is stopped, and every live object is old. Empties the nursery. */
void sweep_nursery(void);

/* Marking is over. Until a region is swept, it has `needs_sweep`. */
void start_sweeping(void);
void sweep(struct region *region);

/* Sweeps COUNT regions, and says whether all are done. */
bool continue_sweeping(size_t count);

#endif
