/* SPDX-License-Identifier: MIT */
/* Keeps the lists of watches. */
#include "watches.h"

struct watch *watches[WATCH_KINDS][OLD + 1];
size_t weak_handle_count;
struct watch *ready_finalizers;
atomic_bool has_ready_finalizers;
static struct pool pool;

void unlink_watch(struct watch *watch) {
  if (!watch->link)
    return;
  *watch->link = watch->next;
  if (watch->next)
    watch->next->link = watch->link;
  watch->link = NULL;
}

void move_watch(struct watch *watch, struct watch **list) {
  unlink_watch(watch);
  watch->next = *list;
  watch->link = list;
  if (watch->next)
    watch->next->link = &watch->next;
  *list = watch;
}

void file_watch(struct watch *watch, enum watch_kind kind) {
  move_watch(watch, &watches[kind][is_old(watch->object) ? OLD : YOUNG]);
}

struct watch *new_watch(enum watch_kind kind, char *object) {
  struct watch *watch = take_record(&pool, sizeof *watch);
  if (watch) {
    watch->object = object;
    file_watch(watch, kind);
  }
  return watch;
}

void free_watch(struct watch *watch) {
  unlink_watch(watch);
  watch->object = NULL;
  give_record(&pool, watch);
}
