/* SPDX-License-Identifier: MIT */
/* The old regions that are worth evacuating, emptiest first. All of this needs the heap's lock. */
#ifndef G1WB_GC_CANDIDATES_H
#define G1WB_GC_CANDIDATES_H

#include "regions.h"

/* Makes a CANDIDATE of each old region that IS_WANTED. Returns the bytes that evacuating all would
   free. Their remembered sets are still to be filled. */
size_t choose_candidates(bool (*is_wanted)(const struct region *region));

/* Removes the next ones, until they have more than LIVE_BYTES, and at least one if any is left.
   Returns their count, and sets *TAKEN to the first. */
size_t take_candidates(size_t live_bytes, struct region *const **taken);

bool has_candidates(void);

/* Makes those that are left plain OLD regions. */
void drop_candidates(void);

#endif
