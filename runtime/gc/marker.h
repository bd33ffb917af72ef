/* SPDX-License-Identifier: MIT */
/* Finds the live objects of the SNAPSHOT regions, and sweeps away the others. All of this needs the
   heap's lock.

   Beside running mutators it does not call `trace`, but takes every word of an object for a
   possible reference. That can keep garbage for a while. In return `trace` never meets an object
   that is being changed, and `top = stack->items[--stack->count]` cannot hide a reference from the
   marker, though it runs no barrier. A full collection is exact. */
#ifndef G1WB_GC_MARKER_H
#define G1WB_GC_MARKER_H

#include "objects.h"

/* The world is stopped, and the nursery has only what the last evacuation kept. Makes every old
   region a SNAPSHOT, and marks what the roots refer to. */
void take_snapshot(void);

/* Marks what an overwritten value may refer to. It has the form of a g1wb_value_visitor. */
void mark_value(void *value, void *unused);

/* Scans about BYTES of marked objects. Says whether none are left to scan. */
bool continue_marking(size_t bytes);

/* The world is stopped, and nothing is left to scan. Marks the objects whose weak references were
   read during this marking. */
void spare_read_objects(void);

/* Whether this marking may have kept an object only because its weak reference was read. */
extern INTERNAL bool has_spared;

/* The world is stopped, and all that is reachable is marked. Clears weak references, makes
   finalizers due, and marks their objects, which must then be scanned too. */
void mark_finalizable(void);

/* The world is stopped, and there are no young regions. Does all of the above, with `trace`. */
void mark_exactly(void);

/* Marking is over. These make each SNAPSHOT region OLD or free, about BYTES of them at a time. The
   second says whether that is done. */
void start_sweeping(void);
bool continue_sweeping(size_t bytes);

/* Makes the SNAPSHOT regions OLD as they were. */
void abandon_marking(void);

#endif
