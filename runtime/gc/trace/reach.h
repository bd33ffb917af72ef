/* SPDX-License-Identifier: MIT */
/* Follows edges, to find the live objects of one generation. It moves nothing and changes no slot,
   so `trace` always sees whole objects. All of this needs the heap's lock. */
#ifndef G1WB_GC_REACH_H
#define G1WB_GC_REACH_H

#include "gc/heap/cards.h"
#include "worker.h"

/* Begins a walk. The worker's arrays keep their memory. */
void start_worker(struct worker *worker, enum generation generation);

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

/* Follows the edges on the region's cards that are in STATE, and gives those the NEXT state. It
   looks only at objects that the walk need not scan by itself. Returns the number of cards. */
size_t reach_from_cards(struct worker *worker, const struct region *region, enum card_state state,
                        enum card_state next);

/* Scans about BYTES of the objects that it has reached, and returns how many. */
size_t drain(struct worker *worker, size_t bytes);

static inline bool is_idle(const struct worker *worker) {
  return worker->top == worker->bottom;
}

#endif
