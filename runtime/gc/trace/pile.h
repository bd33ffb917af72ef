/* SPDX-License-Identifier: MIT */
/* The workers, and how their work passes from one to another: by their walk's pile. */
#ifndef G1WB_GC_PILE_H
#define G1WB_GC_PILE_H

#include "gc/common/crew.h"
#include "worker.h"

/* None from here on has been used. */
extern INTERNAL struct worker workers[MOST_WORKERS];
extern INTERNAL atomic_uint used_worker_count;

/* One that no other thread has. There is one for each of the crew. */
struct worker *take_worker(struct walk *walk);

/* What is left on its stack goes to the pile, and its tally to the walk's. */
void release_worker(struct worker *worker);

/* Moves the older half of its stack, which is likely to lead to more, onto the pile. */
void give_half(struct worker *worker);

/* For an empty stack. False if the pile is empty too. */
bool take_from_pile(struct worker *worker);

static inline void push(struct worker *worker, char *entry) {
  if (worker->top == worker->limit)
    give_half(worker);
  *worker->top++ = entry;
}

static inline bool is_idle(const struct worker *worker) {
  return worker->top == worker->bottom;
}

#endif
