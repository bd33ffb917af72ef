/* SPDX-License-Identifier: MIT */
/* Stops the world, collects, and keeps the counters and the log. */
#include "pause.h"

#include "compaction.h"
#include "cycle.h"
#include "exposed.h"
#include "mutators.h"
#include "verifier.h"

#include "abi/entry-points.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Clears the stack below the caller. The collector's frames are full of objects' addresses, and a
   later frame that leaves some of its bytes as they are would pin those objects. */
__attribute__((noinline)) static void wipe_stack(void) {
  char used[2048];
  explicit_bzero(used, sizeof used);
}

__attribute__((noinline)) static const char *collect(enum pause_kind kind, size_t needed_bytes) {
  if (kind != FULL_PAUSE && !barriers_are_in_doubt)
    return kind == YOUNG_PAUSE ? collect_young() : try_to_end_marking();
  barriers_are_in_doubt = false;
  collect_fully(needed_bytes);
  return needed_bytes ? "full, out of room" : "full";
}

void run_pause(enum pause_kind kind, size_t needed_bytes) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  int held = g1wb_earlyret_hold(); /* `trace` may be compiled with earlyret=all */
  while (sit_out_pause()) {
  }
  uint64_t start = nanoseconds();
  stop_the_world();
  add_postponed_exposures();
  size_t used_before = used_bytes();
  uint64_t copied_before = counters[G1WB_GC_COPIED_BYTES];
  uint64_t cards_before = counters[G1WB_GC_SCANNED_CARDS];

  if (config.debug & G1WB_GC_VERIFY)
    verify_heap("before");
  const char *name = collect(kind, needed_bytes);
  if (config.debug & G1WB_GC_VERIFY)
    verify_heap("after");
  wipe_stack();

  uint64_t length = nanoseconds() - start;
  add_to_counter(G1WB_GC_PAUSE_NANOSECONDS, length);
  uint64_t longest = counters[G1WB_GC_LONGEST_PAUSE_NANOSECONDS];
  add_to_counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS, MAX(length, longest) - longest);
  if (config.debug & G1WB_GC_LOG)
    say("pause (%s): %.3f ms, %zu -> %zu KiB used, %zu KiB copied, %zu cards", name,
        (double)length / 1e6, used_before >> 10, used_bytes() >> 10,
        (size_t)(counters[G1WB_GC_COPIED_BYTES] - copied_before) >> 10,
        (size_t)(counters[G1WB_GC_SCANNED_CARDS] - cards_before));
  restart_the_world();
  g1wb_earlyret_restore(held);
  pthread_setcancelstate(cancel_state, NULL);
}

bool run_finalizers(void) {
  if (!self.due || self.is_finalizing)
    return false;
  self.is_finalizing = true;
  for (struct watch *watch; (watch = self.due); lock_heap()) {
    remove_watch(watch); /* under the lock, since the child of a fork reads the list */
    unlock_heap();
    struct watch taken = *watch;
    free(watch);
    taken.finalizer(taken.object);
    if (self.state != RUNNING)
      die("a finalizer has detached its thread");
  }
  wipe_stack();
  self.is_finalizing = false;
  return true;
}

static void *collect_on_request(void *unused) {
  lock_heap();
  run_pause(FULL_PAUSE, 0);
  run_finalizers();
  while (give_memory_back(nursery_budget())) {
  }
  unlock_heap();
  return unused;
}

void g1wb_gc_collect(void) {
  check_may_call(__func__);
  with_registers_saved(collect_on_request, NULL);
}
