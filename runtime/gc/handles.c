/* SPDX-License-Identifier: MIT */
/* The public functions for finalizers, pins and weak references. None of them is a safepoint. */
#include "mutators.h"
#include "objects.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>

struct g1wb_gc_weak {
  struct watch watch;
};

enum list { FINALIZERS, WEAK_REFERENCES, PINS };

/* Under the lock. Sets *ADDED to a new watch on the object. */
static int watch_object(void *object, void (*finalizer)(void *), enum list list,
                        struct watch **added) {
  if (!object || find_object(object) != object)
    return EINVAL;
  struct watch *watch = *added = malloc(sizeof *watch);
  if (!watch)
    return ENOMEM;
  *watch = (struct watch){.object = object, .finalizer = finalizer};
  struct region *region = region_at(object);
  add_watch(list == FINALIZERS ? &region->finalizers
            : list == PINS     ? &region->pins
                               : &region->weak_references,
            watch);
  return 0;
}

int g1wb_gc_finalize(void *object, void (*finalizer)(void *object)) {
  if (!may_call(__func__))
    return EPERM;
  struct watch *watch;
  lock_heap();
  int error = finalizer ? watch_object(object, finalizer, FINALIZERS, &watch) : EINVAL;
  unlock_heap();
  return error;
}

/* Under the lock: the watches of all pins, by their objects, which do not move. */
static void *pin_tree;

static int by_object(const void *left, const void *right) {
  uintptr_t left_object = (uintptr_t)((const struct watch *)left)->object;
  uintptr_t right_object = (uintptr_t)((const struct watch *)right)->object;
  return (left_object > right_object) - (left_object < right_object);
}

static struct watch *find_pin(void *object) {
  struct watch **found = tfind(&(struct watch){.object = object}, &pin_tree, by_object);
  return found ? *found : NULL;
}

static void free_watch(struct watch *watch) {
  remove_watch(watch);
  free(watch);
}

int g1wb_gc_pin(void *object) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  struct watch *pin = find_pin(object);
  int error = pin ? 0 : watch_object(object, NULL, PINS, &pin);
  if (!error && !pin->pin_count++ && !tsearch(pin, &pin_tree, by_object)) {
    free_watch(pin);
    error = ENOMEM;
  }
  unlock_heap();
  return error;
}

int g1wb_gc_unpin(void *object) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  struct watch *pin = find_pin(object);
  int error = pin ? 0 : EINVAL;
  if (pin && !--pin->pin_count) {
    tdelete(pin, &pin_tree, by_object);
    free_watch(pin);
  }
  unlock_heap();
  return error;
}

struct g1wb_gc_weak *g1wb_gc_weak_new(void *object) {
  check_may_call(__func__);
  struct watch *watch = NULL;
  lock_heap();
  int error = watch_object(object, NULL, WEAK_REFERENCES, &watch);
  if (!error) {
    *header_of(object) |= WEAKLY_HELD;
    weak_handle_count++;
  }
  unlock_heap();
  if (error)
    errno = error;
  return (struct g1wb_gc_weak *)watch;
}

/* Only a pause changes the object, so this needs no lock. The marker may not have seen the object,
   and the caller may now store it where the marker has been. So the read is noted for the end of
   marking, which can then tell whether anything lives only by such reads. */
void *g1wb_gc_weak_get(const struct g1wb_gc_weak *weak) {
  check_may_call(__func__);
  struct watch *watch = (struct watch *)&weak->watch;
  if (watch->read_in_marking != marking_number) {
    atomic_store_explicit(&watch->read_in_marking, marking_number, memory_order_relaxed);
    atomic_store_explicit(&last_weak_read, marking_number, memory_order_relaxed);
  }
  return watch->object;
}

void g1wb_gc_weak_free(struct g1wb_gc_weak *weak) {
  if (!weak)
    return;
  check_may_call(__func__);
  if (weak->watch.read_in_marking == marking_number)
    g1wb_keep_alive(weak->watch.object);
  lock_heap();
  weak_handle_count--;
  free_watch(&weak->watch);
  unlock_heap();
}
