/* SPDX-License-Identifier: MIT */
/* Finalizers, weak references and pins. Each is a watch on one object, in a list of that object's
   region, so that a pause looks only at those of the regions that it collects. */
#ifndef G1WB_GC_WATCHES_H
#define G1WB_GC_WATCHES_H

#include "regions.h"

struct watch {
  void *object;
  void (*finalizer)(void *object);
  size_t pin_count;
  struct watch *next;
  struct watch **link; /* what points to this one; null if it is in no list */
};

/* All of these need the heap's lock. */

void add_watch(struct watch **list, struct watch *watch);
void remove_watch(struct watch *watch);

/* Where an object is now, or null if it is dead. */
typedef char *object_fate(char *object);

/* Clears the weak references to REGION's dead objects, and moves their finalizers to DUE. The other
   watches follow their objects. */
void settle_watches(struct region *region, object_fate *fate, struct watch **due);

#endif
