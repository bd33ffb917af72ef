/* SPDX-License-Identifier: MIT */
/* The public functions for finalizers, pins and weak references. None of them is a safepoint. */
#include "gc/weak/watches.h"
#include "members.h"

#include <errno.h>

struct g1wb_gc_weak {
  struct watch watch;
};

/* Under the lock: the watches of all pins, by their objects, which do not move. */
static struct table pins;

/* Under the lock. */
static char *object_starting_at(void *address) {
  return address && find_object(address) == address ? address : NULL;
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
    *header_of(object) |= WEAKLY_HELD;
    weak_handle_count++;
  }
  unlock_heap();
  if (!watch)
    errno = is_valid ? ENOMEM : EINVAL;
  return (struct g1wb_gc_weak *)watch;
}

/* Only a pause changes the object, so this needs no lock. Marking needs no word of it either, since
   it looks at the stacks and the written cards again before it ends. */
void *g1wb_gc_weak_get(const struct g1wb_gc_weak *weak) {
  check_may_call(__func__);
  return weak->watch.object;
}

void g1wb_gc_weak_free(struct g1wb_gc_weak *weak) {
  if (!weak)
    return;
  check_may_call(__func__);
  lock_heap();
  weak_handle_count--;
  free_watch(&weak->watch);
  unlock_heap();
}
