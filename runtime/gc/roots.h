/* SPDX-License-Identifier: MIT */
/* What keeps objects alive from outside the heap. The world is stopped for all of these. */
#ifndef G1WB_GC_ROOTS_H
#define G1WB_GC_ROOTS_H

#include "watches.h"

/* The objects that stacks, registers and parcels point at or into. One may come several times. */
void visit_stack_objects(void (*visit)(char *object));

/* Whether ADDRESS is in a frame of one of the caller's callers. */
bool is_local_variable(void *address);

/* How much that has scanned the last time. */
extern INTERNAL size_t stack_bytes;

/* The objects in REGION that g1wb_gc_pin holds. */
void visit_pinned_objects(const struct region *region, void (*visit)(char *object));

/* The program's roots, forced return values, and the objects whose finalizers are due. */
void visit_root_slots(g1wb_gc_visitor *visit, void *data);

/* Only the last of those, for this thread. */
void visit_due_slots(g1wb_gc_visitor *visit, void *data);

#endif
