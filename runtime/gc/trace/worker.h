/* SPDX-License-Identifier: MIT */
/* The state of a walk over the graph of objects, and of each thread that takes part in it. */
#ifndef G1WB_GC_WORKER_H
#define G1WB_GC_WORKER_H

#include "gc/heap/cards.h"
#include "gc/heap/objects.h"

#include <pthread.h>

/* An edge is a word that may refer to an object. If it is exact, the word is a slot. If it is not,
   the word is ambiguous: it keeps its object alive and in place, and is never changed. */
typedef void edge_visitor(void *data, word *place, bool is_exact);

enum generation {
  YOUNG, /* a young object that is reached becomes old */
  OLD    /* an old one is marked */
};

struct tally {
  size_t reached_bytes, scanned_bytes;
  size_t cards, remembered_cards;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the lock has a cache line to itself */
struct walk {
  enum generation generation;
  bool is_shared; /* by several workers, so its bits are set atomically */
  atomic_bool must_stop;
  enum card_state wanted_cards, taken_cards; /* their states before and after they are scanned */
  char *last_traced; /* the latest object that was traced whole for one of its cards */

  /* For the rest. The atomic members may be read without it. */
  _Alignas(64) pthread_mutex_t lock;
  char **pile; /* what no worker has on its stack */
  atomic_size_t pile_size;
  size_t next_sheet, sheet_count; /* the search for cards goes round and round */
  atomic_size_t sheets_left;
  struct array waiters; /* see waiters.h */
  struct tally tally;   /* of the workers that have left */
};

struct worker {
  _Alignas(64) struct walk *walk;
  enum generation generation;
  edge_visitor *visit; /* its data is the worker */

  /* The objects that were reached and are still to be scanned. An odd entry is a place in a large
     object, whose scan goes on from there. */
  char **bottom, **top, **limit;
  struct tally tally;

  char *holder;           /* the object that `trace` is visiting; null for `roots` */
  const char *locals_end; /* the frames of `trace` and `roots` lie below */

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

static inline void lock_walk(struct walk *walk) {
  if (walk->is_shared)
    pthread_mutex_lock(&walk->lock);
}

static inline void unlock_walk(struct walk *walk) {
  if (walk->is_shared)
    pthread_mutex_unlock(&walk->lock);
}

#endif
