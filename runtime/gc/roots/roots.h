/* SPDX-License-Identifier: MIT */
/* All that keeps objects alive from outside the heap. The world is stopped. */
#ifndef G1WB_GC_ROOTS_H
#define G1WB_GC_ROOTS_H

#include "gc/trace/reach.h"

void reach_roots(struct worker *worker);

/* The objects whose finalizers are due. They are old, so a young collection can pass over them. */
void reach_due_objects(struct worker *worker);

#endif
