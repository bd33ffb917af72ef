/* SPDX-License-Identifier: MIT */
/* Keeps the lists of watches. */
#include "watches.h"

size_t marking_number, weak_handle_count;
_Atomic size_t last_weak_read;

void add_watch(struct watch **list, struct watch *watch) {
  watch->next = *list;
  watch->link = list;
  if (watch->next)
    watch->next->link = &watch->next;
  *list = watch;
}

void remove_watch(struct watch *watch) {
  if (!watch->link)
    return;
  *watch->link = watch->next;
  if (watch->next)
    watch->next->link = watch->link;
  watch->link = NULL;
}

static void settle_list(struct watch *first, object_fate *fate, struct watch **due) {
  for (struct watch *watch = first, *next; watch; watch = next) {
    next = watch->next;
    char *object = fate(watch->object);
    if (object == watch->object)
      continue;
    remove_watch(watch);
    if (object) {
      struct region *region = region_at(object);
      watch->object = object;
      add_watch(watch->finalizer ? &region->finalizers : &region->weak_references, watch);
    } else if (watch->finalizer) {
      add_watch(due, watch);
    } else {
      *header_of(watch->object) &= ~(word)WEAKLY_HELD;
      watch->object = NULL;
    }
  }
}

void settle_watches(struct region *region, object_fate *fate, struct watch **due) {
  settle_list(region->weak_references, fate, due);
  settle_list(region->finalizers, fate, due);
}
