/* SPDX-License-Identifier: MIT */
/* The state of one walk over the graph of objects. */
#ifndef G1WB_GC_WORKER_H
#define G1WB_GC_WORKER_H

#include "gc/heap/objects.h"

/* An edge is a word that may refer to an object. If it is exact, the word is a slot. If it is not,
   the word is ambiguous: it keeps its object alive and in place, and is never changed. */
typedef void edge_visitor(void *data, word *place, bool is_exact);

enum generation {
  YOUNG, /* a young object that is reached becomes old */
  OLD    /* an old one is marked */
};

struct worker {
  enum generation generation;
  edge_visitor *visit; /* its data is the worker */

  /* The objects that were reached and are still to be scanned. An odd entry is a place in a large
     object, whose scan goes on from there. */
  char **bottom, **top;
  size_t reached_bytes;

  char *holder;           /* the object that `trace` is visiting; null for `roots` */
  const char *locals_end; /* the frames of `trace` and `roots` lie below */
  char *last_traced;      /* the latest that was traced whole for one of its cards */

  size_t remembered_cards;

  struct array waiters; /* see waiters.h */

  /* If this is set, it gets the roots that would be reached, and PLACE may be null. */
  void (*observe)(struct worker *worker, const word *place, word value);
  const char *origin; /* which roots those are */

  /* The slots that refer into regions which MAY_MOVE: see moves.h. */
  struct array blocks_with_slots; /* of size_t */
  struct array outer_slots;       /* of struct outer_slot */
};

/* A slot outside the heap, and what it held when it was visited. */
struct outer_slot {
  word *place, value;
};

#endif
