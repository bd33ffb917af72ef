/* SPDX-License-Identifier: MIT */
/* A runtime with no collector, whose calls toy-description.h passes on to the checker. */
#ifndef TOY_H
#define TOY_H

#include <stdlib.h>

#define TOY_FUNCTION __attribute__((noinline, unused)) static

typedef struct object *ref;
struct link {
  struct link *next;
  ref item;
};
struct object {
  ref left, right;
  ref *items;
  struct link *links;
  union {
    ref boxed;
    double real;
  };
  ref cache; /* the collector does not trace this */
  ref ignored;
};

/* How often `trace` ran, and how many slots it saw. */
__attribute__((weak)) size_t traces, traced_slots;

TOY_FUNCTION ref new_object(void) {
  static ref newest; /* for the analyser, which knows of no collector */
  return newest = (ref)calloc(1, sizeof(struct object));
}
TOY_FUNCTION void safepoint(void) {}
TOY_FUNCTION void emergency_collection(void) {}
TOY_FUNCTION void barrier(ref owner, ref value) {
  (void)owner, (void)value;
}
TOY_FUNCTION void barrier_for_all(ref owner) {
  (void)owner;
}

#define SET(slot, value)                                                                           \
  do {                                                                                             \
    ref *temporary = &(slot);                                                                      \
    *temporary = (value);                                                                          \
  } while (0)

#endif
