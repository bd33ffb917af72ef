/* SPDX-License-Identifier: MIT */
/* The objects that are written with no barrier: a library has kept an address in them, or they have
   a G1WB_ROOTS struct. Such an object no longer moves, and each collection scans it, but it dies as
   any other does. All but expose_object need the heap's lock. */
#ifndef G1WB_GC_EXPOSED_H
#define G1WB_GC_EXPOSED_H

#include "watches.h"

extern INTERNAL struct address_set exposed_objects;

static inline bool is_exposed(char *object) {
  return exposed_objects.count && has_address(&exposed_objects, object);
}

/* The barrier's exposure handler. */
void expose_object(void *address, size_t size);

/* At the start of a pause. */
void add_postponed_exposures(void);

/* Before the cards are drained. */
void log_exposed_objects(void);

/* Forgets those in regions of STATE that have no fate. */
void settle_exposed_objects(enum region_state state, object_fate *fate);

/* Their stores have no pre-write barrier, so marking needs what they held when it began. The first
   function saves that. The second gives MARK what each marked object held, and says if it did. */
void save_exposed_words(g1wb_value_visitor *mark);
bool mark_saved_words(g1wb_value_visitor *mark);
void drop_saved_words(void);

#endif
