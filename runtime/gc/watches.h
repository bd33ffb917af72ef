/* SPDX-License-Identifier: MIT */
/* Finalizers, weak references and pins. Each is a watch on one object, in a list of that object's
   region, so that a pause looks only at those of the regions that it collects. */
#ifndef G1WB_GC_WATCHES_H
#define G1WB_GC_WATCHES_H

#include "objects.h"

struct watch {
  void *object;
  void (*finalizer)(void *object);
  union {
    size_t pin_count;
    _Atomic size_t read_in_marking; /* marking_number when the weak reference was last read */
  };
  struct watch *next;
  struct watch **link; /* what points to this one; null if it is in no list */
};

/* Counts the markings that have begun. Only a pause changes it. */
extern INTERNAL size_t marking_number;

/* What that was when any weak reference was last read. */
extern INTERNAL _Atomic size_t last_weak_read;

/* All of these need the heap's lock. */

extern INTERNAL size_t weak_handle_count;

void add_watch(struct watch **list, struct watch *watch);
void remove_watch(struct watch *watch);

/* Where an object is now, or null if it is dead. */
typedef char *object_fate(char *object);

/* Clears the weak references to REGION's dead objects, and moves their finalizers to DUE. The other
   watches follow their objects. */
void settle_watches(struct region *region, object_fate *fate, struct watch **due);

#endif
