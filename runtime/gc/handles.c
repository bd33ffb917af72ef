/* SPDX-License-Identifier: MIT */
/* The public functions for finalizers, pins and weak references. None of them is a safepoint. */
#include "mutators.h"
#include "objects.h"

#include <errno.h>
#include <stdlib.h>

struct g1wb_gc_weak {
  struct watch watch;
};

enum list { FINALIZERS, WEAK_REFERENCES, PINS };

/* Sets *ADDED to a new watch on the object. */
static int watch_object(void *object, void (*finalizer)(void *), enum list list,
                        struct watch **added) {
  struct watch *watch = malloc(sizeof *watch);
  if (!watch)
    return ENOMEM;
  *watch = (struct watch){.object = object, .finalizer = finalizer};
  lock_heap();
  bool is_object = object && find_object(object) == object;
  if (is_object) {
    struct region *region = region_at(object);
    add_watch(list == FINALIZERS ? &region->finalizers
              : list == PINS     ? &region->pins
                                 : &region->weak_references,
              watch);
  }
  unlock_heap();
  if (!is_object) {
    free(watch);
    return EINVAL;
  }
  *added = watch;
  return 0;
}

int g1wb_gc_finalize(void *object, void (*finalizer)(void *object)) {
  if (!may_call(__func__))
    return EPERM;
  struct watch *watch;
  return finalizer ? watch_object(object, finalizer, FINALIZERS, &watch) : EINVAL;
}

int g1wb_gc_pin(void *object) {
  struct watch *watch;
  return may_call(__func__) ? watch_object(object, NULL, PINS, &watch) : EPERM;
}

int g1wb_gc_unpin(void *object) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  struct watch *pin = find_object(object) ? region_at(object)->pins : NULL;
  while (pin && pin->object != object)
    pin = pin->next;
  if (pin)
    remove_watch(pin);
  unlock_heap();
  int error = pin ? 0 : EINVAL;
  free(pin);
  return error;
}

struct g1wb_gc_weak *g1wb_gc_weak_new(void *object) {
  check_may_call(__func__);
  struct watch *watch = NULL;
  int error = watch_object(object, NULL, WEAK_REFERENCES, &watch);
  if (error)
    errno = error;
  return (struct g1wb_gc_weak *)watch;
}

/* Only a pause changes the object, so this needs no lock. The marker may not have seen the object,
   and the caller may now store it where the marker has been. */
void *g1wb_gc_weak_get(const struct g1wb_gc_weak *weak) {
  check_may_call(__func__);
  g1wb_keep_alive(weak->watch.object);
  return weak->watch.object;
}

void g1wb_gc_weak_free(struct g1wb_gc_weak *weak) {
  if (!weak)
    return;
  check_may_call(__func__);
  lock_heap();
  remove_watch(&weak->watch);
  unlock_heap();
  free(weak);
}
