/* SPDX-License-Identifier: MIT */
/* What a walk must reach if it reaches some other object, the *key*: an ephemeron's value, or the
   data of a finalizer. A key's header says that it has waiters, so a chain takes linear time. */
#ifndef G1WB_GC_WAITERS_H
#define G1WB_GC_WAITERS_H

#include "edges.h"

struct waiter {
  char *key;
  word value; /* an ephemeron, or an ambiguous value */
  bool is_ephemeron;
  uint32_t next; /* of the same key, counted from 1 */
};

/* Before anything is made that could wait. False if there is no memory. */
bool prepare_for_waiters(void);

void await(struct walk *walk, struct waiter waiter);

/* Each gives the number of the key's first waiter, or 0. The second forgets that it has any. */
size_t first_waiter(const char *key);
size_t take_waiters(struct walk *walk, char *key);

struct waiter waiter_numbered(struct walk *walk, size_t number);

static inline size_t waiter_count(const struct walk *walk) {
  return walk->waiters.size / sizeof(struct waiter);
}

/* If their keys ARE_DEAD, it empties the ephemerons. The world is stopped. */
void forget_waiters(struct walk *walk, bool are_dead);

#endif
