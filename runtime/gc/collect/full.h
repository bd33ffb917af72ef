/* SPDX-License-Identifier: MIT */
/* The full collection, for g1wb_gc_collect and for a heap that is full. It relies on no barrier. */
#ifndef G1WB_GC_FULL_H
#define G1WB_GC_FULL_H

#include "gc/common/state.h"

/* The world is stopped, and no marking is under way. Frees all that is unreachable, and packs the
   rest: if the heap IS_FULL all that may move, and else what lies in sparse regions. */
void collect_fully(bool is_full);

#endif
