/* SPDX-License-Identifier: MIT */
/* Gives each exposed object a flag and a watch. */
#include "exposed.h"

#include "gc/threads/mutators.h"
#include "watches.h"

#include <errno.h>

/* From signal handlers whose thread was busy. The next pause adds them. */
enum { MOST_POSTPONED = 256 };
static void *_Atomic postponed[MOST_POSTPONED];
static atomic_bool has_postponed;

static void postpone(void *address) {
  for (size_t i = 0; i < MOST_POSTPONED; i++) {
    void *known = NULL;
    if (atomic_compare_exchange_strong(&postponed[i], &known, address) || known == address) {
      has_postponed = true;
      return;
    }
  }
  die("signal handlers have given libraries too many objects since the last collection");
}

static void add_object(void *address) {
  char *object = find_object(address);
  if (!object || read_header(object) & IS_EXPOSED)
    return;
  set_in_header(object, IS_EXPOSED | STAYS);
  if (has_references(object) && !new_watch(EXPOSURE, object))
    die("no memory to note an object that is written with no barrier");
}

void expose_object(void *address, size_t size) {
  (void)size;             /* a library may reach all of an array from its first element */
  if (self.is_collecting) /* `trace` converts its pointer, and stores nothing */
    return;
  if (self.is_busy) {
    postpone(address);
    return;
  }
  int saved_errno = errno;
  lock_heap();
  add_object(address);
  unlock_heap();
  errno = saved_errno;
}

size_t dirty_exposed_objects(void) {
  if (atomic_exchange(&has_postponed, false))
    for (size_t i = 0; i < MOST_POSTPONED; i++)
      add_object(atomic_exchange(&postponed[i], NULL));
  size_t bytes = 0;
  for (const struct watch *watch = watches[EXPOSURE][OLD]; watch; watch = watch->next) {
    dirty_cards(watch->object, end_of_object(watch->object));
    bytes += size_of(watch->object);
  }
  return bytes;
}
