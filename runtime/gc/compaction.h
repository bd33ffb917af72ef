/* SPDX-License-Identifier: MIT */
/* The full collection, for g1wb_gc_collect and for a heap that is full. It relies on no barrier. */
#ifndef G1WB_GC_COMPACTION_H
#define G1WB_GC_COMPACTION_H

#include "regions.h"

/* The world is stopped. Frees all that is unreachable, and packs the rest. NEEDED_BYTES is the size
   of an allocation that has failed, or 0. */
void collect_fully(size_t needed_bytes);

#endif
