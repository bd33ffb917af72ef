/* SPDX-License-Identifier: MIT */
/* Follows edges, to find the live objects of one generation. It moves nothing and changes no slot,
   so `trace` always sees whole objects. */
#ifndef G1WB_GC_REACH_H
#define G1WB_GC_REACH_H

#include "pile.h"

/* What a worker's `visit` is. */
edge_visitor reach_young, reach_old;

/* Whether it has reached the object, or does not look for such objects. */
static inline bool has_reached(const struct worker *worker, const char *object) {
  return worker->generation == YOUNG ? is_old(object) : is_marked(object);
}

/* An ambiguous value. The first says where it was read. */
void reach_word(struct worker *worker, const word *place, word value);
static inline void reach_value(struct worker *worker, word value) {
  reach_word(worker, NULL, value);
}

/* The same, if and when it reaches KEY. */
void reach_value_with(struct worker *worker, char *key, word value);

/* One of the collector's own pointers to an object, which has no tag and follows a move. */
void reach_pointer(struct worker *worker, void **pointer);

/* Scans about BYTES of the objects on its stack. */
void drain(struct worker *worker, size_t bytes);

/* One worker may reach a key just as another begins to wait for it. When it is the only one left,
   this makes up for that, and says whether it had to. */
bool wake_missed_waiters(struct worker *worker);

#endif
