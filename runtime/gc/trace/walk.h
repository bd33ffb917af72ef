/* SPDX-License-Identifier: MIT */
/* Runs a walk: in steps beside the program, or in a pause, and by any number of threads. */
#ifndef G1WB_GC_WALK_H
#define G1WB_GC_WALK_H

#include "reach.h"
#include "written.h"

/* It has no worker yet. */
void begin_walk(struct walk *walk, enum generation generation);

/* Each thread that works does so between this and release_worker. */
struct worker *join_walk(struct walk *walk);

/* Whether a worker that joined now would find any. */
static inline bool has_work(const struct walk *walk) {
  return walk->pile_size || walk->sheets_left;
}

/* Scans about BYTES, or less if it finds no more or the walk must stop. */
void work(struct worker *worker, size_t bytes);

/* When a pause gives up: once it has scanned so many bytes, and the clock has reached DEADLINE. */
struct limit {
  size_t bytes;
  uint64_t deadline;
};
#define NO_LIMIT ((struct limit){SIZE_MAX, 0})

/* For the only worker, in a pause. Scans all that is left, with the crew if that is much. False if
   it has given up, and the rest is on the pile or on its stack. */
bool finish_walk(struct worker *worker, struct limit limit);

/* Whether more than one thread may scan objects at once. `trace` is promised that none does. */
static inline bool may_share_walks(void) {
  return crew_size > 1 && !config.trace;
}

#endif
