/* SPDX-License-Identifier: MIT */
/* Goes through the lists of one generation. */
#include "settling.h"

#include "postponing.h"

#define FOR_EACH_WATCH(list)                                                                       \
  for (struct watch *watch = (list), *next; watch && (next = watch->next, true); watch = next)

static void clear(struct watch *watch) {
  *header_of(watch->object) &= ~(header)WEAKLY_HELD;
  unlink_watch(watch);
  watch->object = NULL;
}

void settle_unreachable(struct worker *worker, struct watch **due, bool is_certain) {
  FOR_EACH_WATCH (watches[WEAK_REFERENCE][worker->generation])
    if (!has_reached(worker, watch->object))
      clear(watch);

  struct watch *unreachable = NULL;
  FOR_EACH_WATCH (watches[FINALIZER][worker->generation])
    if (!has_reached(worker, watch->object))
      move_watch(watch, &unreachable);
  FOR_EACH_WATCH (unreachable) {
    bool waits = !is_certain && weak_handle_count && must_wait(watch, worker->generation);
    move_watch(watch, waits ? &watches[FINALIZER][worker->generation] : due);
    reach_pointer(worker, &watch->object);
  }
}

void settle_survivors(struct worker *worker) {
  for (enum watch_kind kind = 0; kind < WATCH_KINDS; kind++)
    FOR_EACH_WATCH (watches[kind][worker->generation]) {
      if (!has_reached(worker, watch->object)) {
        free_watch(watch); /* it is an exposure */
        continue;
      }
      if (*flags_of(region_at(watch->object)) & MAY_MOVE)
        reach_pointer(worker, &watch->object);
      if (worker->generation == YOUNG)
        move_watch(watch, &watches[kind][OLD]);
    }
}

void refile_watches(enum generation from) {
  for (enum watch_kind kind = 0; kind < WATCH_KINDS; kind++)
    FOR_EACH_WATCH (watches[kind][from])
      if (is_old(watch->object) != (from == OLD))
        file_watch(watch, kind);
}
