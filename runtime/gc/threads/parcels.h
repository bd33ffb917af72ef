/* SPDX-License-Identifier: MIT */
/* Words that are on their way from one thread to another, and lie on no stack that is scanned: a
   new thread's argument, and an ended thread's result. Each keeps its object alive and in place.
   All of this needs the heap's lock. */
#ifndef G1WB_GC_PARCELS_H
#define G1WB_GC_PARCELS_H

#include "gc/heap/regions.h"

#include <pthread.h>
#include <signal.h>

enum parcel_state {
  UNSTARTED, /* the argument of a thread that is being made */
  RECEIVED,  /* `thread` has it, but is not attached yet, or is in g1wb_gc_blocking */
  UNJOINED   /* the result of `thread` */
};

struct parcel {
  struct parcel *next;
  enum parcel_state state;
  pthread_t thread;
  pthread_t sender; /* whose result it is, until a join has claimed it; or 0 */
  void *value;
  clockid_t clock; /* an UNJOINED thread's own, which a later one with its id does not share */
  void *(*function)(void *); /* what an UNSTARTED thread is to run */
  bool is_programs;
  sigset_t mask; /* and with which signals blocked */
};

extern INTERNAL struct parcel *parcels;

/* Null if there is no memory. */
struct parcel *add_parcel(struct parcel contents);

/* Null if there is none. */
struct parcel *find_parcel(enum parcel_state state, pthread_t thread);

void drop_parcel(struct parcel *parcel);
void drop_parcels(enum parcel_state state, pthread_t thread);

#endif
