/* SPDX-License-Identifier: MIT */
/* Goes through the lists of one generation. */
#include "settling.h"

#include "gc/trace/waiters.h"
#include "outside-sizes.h"
#include "postponing.h"

#define FOR_EACH_WATCH(list)                                                                       \
  for (struct watch *watch = (list), *next; watch && (next = watch->next, true); watch = next)

static void clear(struct watch *watch) {
  clear_in_header(watch->object, WEAKLY_HELD);
  unlink_watch(watch);
  watch->object = NULL;
}

void reach_data_of_finalizers(struct worker *worker, enum generation generation) {
  FOR_EACH_WATCH (watches[FINALIZER][generation])
    if (may_be_reference(watch->data))
      reach_value_with(worker, watch->object, (word)watch->data);
}

void reach_finalizer(struct worker *worker, struct watch *watch) {
  reach_pointer(worker, &watch->object);
  reach_value(worker, (word)watch->data);
}

void make_due(struct watch *watch, struct watch **due) {
  move_watch(watch, watch->is_later ? &ready_finalizers : due);
  if (watch->is_later)
    has_ready_finalizers = true;
}

bool settle_unreachable(struct worker *worker, struct watch **due, bool is_certain) {
  forget_waiters(worker->walk, true);
  FOR_EACH_WATCH (watches[WEAK_REFERENCE][worker->generation])
    if (!has_reached(worker, watch->object))
      clear(watch);

  struct watch *unreachable = NULL;
  FOR_EACH_WATCH (watches[FINALIZER][worker->generation])
    if (!has_reached(worker, watch->object))
      move_watch(watch, &unreachable);
  bool has_any = unreachable;
  FOR_EACH_WATCH (unreachable)
    if (!is_certain && weak_handle_count && must_wait(watch, worker->generation)) {
      move_watch(watch, &watches[FINALIZER][worker->generation]);
      reach_finalizer(worker, watch);
    }
  /* The memory of those that wait still counts, or no marking would come to end their wait. */
  FOR_EACH_WATCH (watches[OUTSIDE_SIZE][worker->generation])
    if (!has_reached(worker, watch->object))
      set_outside_size(watch->object, 0);
  FOR_EACH_WATCH (unreachable) {
    make_due(watch, due);
    reach_finalizer(worker, watch);
  }
  return has_any;
}

void settle_survivors(struct worker *worker) {
  forget_waiters(worker->walk, true);
  for (enum watch_kind kind = 0; kind < WATCH_KINDS; kind++)
    FOR_EACH_WATCH (watches[kind][worker->generation]) {
      if (!has_reached(worker, watch->object)) {
        free_watch(watch); /* it is an exposure */
        continue;
      }
      if (*flags_of(region_at(watch->object)) & MAY_MOVE)
        reach_pointer(worker, &watch->object);
    }
}

void refile_watches(enum generation from) {
  for (enum watch_kind kind = 0; kind < WATCH_KINDS; kind++)
    FOR_EACH_WATCH (watches[kind][from])
      if (is_old(watch->object) != (from == OLD))
        file_watch(watch, kind);
}
