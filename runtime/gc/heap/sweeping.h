/* SPDX-License-Identifier: MIT */
/* Turns dead objects into holes, and frees the regions that have no others. It changes only bits,
   so it costs a small part of what reading the objects would. This needs the heap's lock. */
#ifndef G1WB_GC_SWEEPING_H
#define G1WB_GC_SWEEPING_H

#include "objects.h"

/* The world is stopped, and every live object is old. Empties the nursery. */
void sweep_nursery(void);

/* The same, but those that the walk has reached are young again. */
void sweep_nursery_and_keep_it(void);

/* Marking is over. Until a region is swept, it has `needs_sweep`. */
void start_sweeping(void);
void sweep(struct region *region);

/* Sweeps COUNT regions, and says whether all are done. */
bool continue_sweeping(size_t count);

/* The same in three parts, of which the second needs no lock. No pause may come between them. */
enum { REGIONS_AT_ONCE = 32 };
struct census {
  size_t old_granules, holes;
};
struct sweeps {
  size_t count;
  struct region *regions[REGIONS_AT_ONCE];
  struct census results[REGIONS_AT_ONCE];
};
void claim_sweeps(struct sweeps *sweeps);
void do_sweeps(struct sweeps *sweeps);
void finish_sweeps(const struct sweeps *sweeps);

#endif
