/* SPDX-License-Identifier: MIT */
/* What the program asks for: a collection, its finalizers, or a snapshot. */
#include "gc/collect/helpers.h"
#include "gc/collect/pause.h"
#include "gc/collect/steps.h"
#include "gc/inspect/snapshot.h"
#include "gc/inspect/stalls.h"
#include "gc/roots/stacks.h"
#include "gc/weak/settling.h"
#include "members.h"
#include "startup.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Those that become ready meanwhile are left for the next call, so one that registers itself again
   makes no endless loop. */
static size_t run_ready_finalizers(void) {
  if (self.is_finalizing)
    return 0;
  while (ready_finalizers)
    move_watch(ready_finalizers, &self.due);
  has_ready_finalizers = false;
  return run_finalizers();
}

static void *only_finalize(void *unused) {
  (void)unused;
  lock_heap();
  size_t count = run_ready_finalizers();
  unlock_heap();
  return (void *)count;
}

static void *collect(void *unused) {
  lock_heap();
  check_position();
  run_pause(FULL_PAUSE);
  run_ready_finalizers();
  begin_stall("giving memory back");
  while (give_memory_back(nursery_budget())) {
  }
  unlock_heap_and_stay_busy();
  end_stall();
  set_busy(false);
  review_helpers();
  return unused;
}

static void make_all_due(void *unused) {
  (void)unused;
  while (watches[FINALIZER][OLD])
    make_due(watches[FINALIZER][OLD], &self.due);
}

/* After a collection every object is old, as those of due finalizers must be. */
static void *finalize_all(void *unused) {
  lock_heap();
  check_position();
  inspect_live_heap(make_all_due, unused);
  size_t count = run_ready_finalizers();
  unlock_heap();
  return (void *)count;
}

static size_t serve(void *(*request)(void *), void *data, const char *function) {
  int saved_errno = errno;
  check_may_call(function);
  forget_stall();
  size_t result = has_started ? (size_t)with_registers_saved(request, data) : 0;
  errno = saved_errno;
  return result;
}

void g1wb_gc_collect(void) {
  serve(collect, NULL, __func__);
}

size_t g1wb_gc_run_finalizers(void) {
  return has_ready_finalizers || !is_ready() ? serve(only_finalize, NULL, __func__) : 0;
}

size_t g1wb_gc_run_all_finalizers(void) {
  return self.is_finalizing ? 0 : serve(finalize_all, NULL, __func__);
}

static void *take_snapshot(void *output) {
  lock_heap();
  check_position();
  inspect_live_heap(write_snapshot, output);
  unlock_heap();
  return NULL;
}

int g1wb_gc_write_snapshot(const char *path) {
  if (!may_call(__func__))
    return EPERM;
  if (!path)
    return EINVAL;
  start_by_default();
  if (!has_started)
    return ENOMEM;
  struct output output = {
      .file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_LARGEFILE, 0666)};
  if (output.file < 0)
    return errno;
  serve(take_snapshot, &output, __func__);
  return close(output.file) != 0 && !output.error ? errno : output.error;
}
