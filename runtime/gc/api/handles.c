/* SPDX-License-Identifier: MIT */
/* The public functions for finalizers, outside sizes, pins and weak references. None is a
 * safepoint. */
#include "gc/collect/steps.h"
#include "gc/inspect/traps.h"
#include "gc/trace/waiters.h"
#include "gc/weak/outside-sizes.h"
#include "members.h"

#include <errno.h>

struct g1wb_gc_weak {
  struct watch watch;
};

/* A size counts as this much at most, so that no sum overflows. */
static const uint64_t MOST_OUTSIDE_SIZE = UINT64_C(1) << 36;

/* Under the lock: the watches of all pins, by their objects, which do not move. */
static struct table pins;

/* Both under the lock. */
static char *object_at(void *reference) {
  check_for_trap(reference);
  return find_object(reference);
}

static char *object_starting_at(void *address) {
  return address && object_at(address) == address ? address : NULL;
}

int g1wb_gc_finalize(void *object, void (*finalizer)(void *object)) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  bool is_valid = finalizer && object_starting_at(object);
  struct watch *watch = is_valid ? new_watch(FINALIZER, object) : NULL;
  if (watch)
    watch->finalizer = finalizer;
  unlock_heap();
  return watch ? 0 : is_valid ? ENOMEM : EINVAL;
}

int g1wb_gc_finalize_later(void *reference, void (*finalizer)(void *object, void *data),
                           void *data) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  char *object = finalizer ? object_at(reference) : NULL;
  struct watch *watch = object && prepare_for_waiters() ? new_watch(FINALIZER, object) : NULL;
  if (watch) {
    watch->finalizer = (void (*)(void *))(void (*)(void))finalizer;
    watch->data = data;
    watch->is_later = true;
    move_watch(watch, &watches[FINALIZER][YOUNG]); /* its data may be */
  }
  unlock_heap();
  return watch ? 0 : object ? ENOMEM : EINVAL;
}

int g1wb_gc_set_outside_size(void *reference, size_t size) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  char *object = object_at(reference);
  uint64_t before = outside_bytes;
  int error = !object                                                                    ? EINVAL
              : set_outside_size(object, (size_t)MIN((uint64_t)size, MOST_OUTSIDE_SIZE)) ? 0
                                                                                         : ENOMEM;
  if (outside_bytes > before) {
    count_growth((size_t)(outside_bytes - before));
    self.outside_growth += MIN((size_t)(outside_bytes - before), heap.size - self.outside_growth);
  }
  if (object && !nursery_budget()) /* so that the next allocation collects */
    drop_own_buffers();
  unlock_heap();
  return error;
}

static int pin(char *object) {
  struct table_entry *entry = find_or_add_entry(&pins, (uintptr_t)object, 0);
  if (entry && !entry->value && !(entry->value = new_watch(PIN, object))) {
    remove_entry(&pins, entry);
    entry = NULL;
  }
  if (entry)
    entry->size++;
  return entry ? 0 : ENOMEM;
}

int g1wb_gc_pin(void *object) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  int error = object_starting_at(object) ? pin(object) : EINVAL;
  unlock_heap();
  return error;
}

int g1wb_gc_unpin(void *object) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  struct table_entry *entry = object ? find_entry(&pins, (uintptr_t)object, 0) : NULL;
  int error = entry ? 0 : EINVAL;
  if (entry && !--entry->size) {
    free_watch(entry->value);
    remove_entry(&pins, entry);
  }
  unlock_heap();
  return error;
}

struct g1wb_gc_weak *g1wb_gc_weak_new(void *object) {
  check_may_call(__func__);
  lock_heap();
  bool is_valid = object_starting_at(object);
  struct watch *watch = is_valid ? new_watch(WEAK_REFERENCE, object) : NULL;
  if (watch) {
    set_in_header(object, WEAKLY_HELD);
    watch->is_handle = true;
    weak_handle_count++;
  }
  unlock_heap();
  if (!watch)
    errno = is_valid ? ENOMEM : EINVAL;
  return (struct g1wb_gc_weak *)watch;
}

static void check_handle(const struct g1wb_gc_weak *weak, const char *function) {
  check_may_call(function);
  if (!weak || !weak->watch.is_handle)
    die("%s was given %s", function,
        weak ? "a handle that was freed" : "NULL; g1wb_gc_weak_new needs an object's start");
}

/* Only a pause changes the object, so this needs no lock. Marking needs no word of it either, since
   it looks at the stacks and the written cards again before it ends. */
void *g1wb_gc_weak_get(const struct g1wb_gc_weak *weak) {
  check_handle(weak, __func__);
  return weak->watch.object;
}

void g1wb_gc_weak_free(struct g1wb_gc_weak *weak) {
  if (!weak)
    return;
  check_handle(weak, __func__);
  lock_heap();
  weak->watch.is_handle = false;
  weak_handle_count--;
  free_watch(&weak->watch);
  unlock_heap();
}
