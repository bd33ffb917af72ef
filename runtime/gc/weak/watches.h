/* SPDX-License-Identifier: MIT */
/* Finalizers, weak references, pins and the like. Each is a watch on one object, in a list for its
   kind and the object's generation, so that a young collection looks only at young ones. All of
   this needs the heap's lock. */
#ifndef G1WB_GC_WATCHES_H
#define G1WB_GC_WATCHES_H

#include "gc/trace/reach.h"

enum watch_kind { WEAK_REFERENCE, FINALIZER, PIN, EXPOSURE, OUTSIDE_SIZE, WATCH_KINDS };

struct watch {
  void *object; /* null once it has died */
  struct watch *next;
  struct watch **link; /* what points to this one; null if it is in no list */
  union {
    struct {
      void (*finalizer)(void *object); /* if IS_LATER, it takes the data too */
      void *data;
      unsigned waited_in; /* the number of a marking, from 1: see postponing.h */
      bool is_later;
      bool is_handle; /* a weak reference that the program has */
    };
    struct {
      size_t outside_size;
      struct watch *with_same_identity;
    };
  };
};

extern INTERNAL struct watch *watches[WATCH_KINDS][OLD + 1];
extern INTERNAL size_t weak_handle_count;

/* The finalizers that wait for g1wb_gc_run_finalizers. The flag needs no lock. */
extern INTERNAL struct watch *ready_finalizers;
extern INTERNAL atomic_bool has_ready_finalizers;

/* Null if there is no memory. */
struct watch *new_watch(enum watch_kind kind, char *object);
void free_watch(struct watch *watch);

void unlink_watch(struct watch *watch);

/* Moves it from any list to this one, or to the one where its object belongs. */
void move_watch(struct watch *watch, struct watch **list);
void file_watch(struct watch *watch, enum watch_kind kind);

#endif
