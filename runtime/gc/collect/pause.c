/* SPDX-License-Identifier: MIT */
/* Stops the world, collects, and keeps the counters and the log. */
#include "pause.h"

#include "cycle.h"
#include "full.h"
#include "gc/heap/sweeping.h"
#include "gc/inspect/stalls.h"
#include "gc/inspect/verifier.h"
#include "gc/roots/coroutines.h"
#include "gc/roots/loaded.h"
#include "gc/roots/stacks.h"
#include "gc/threads/stopping.h"
#include "gc/weak/exposed.h"
#include "gc/weak/watches.h"
#include "helpers.h"

#include <link.h>

struct request {
  enum pause_kind kind;
  void (*inspect)(void *data);
  void *data;
  uint64_t pause_count; /* when it was made */
  sigset_t programs_mask;
};

bool barriers_are_in_doubt;
static uint64_t pause_count;
static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_INITIALIZER;

/* Clears the stack below the caller. The collector's frames are full of objects' addresses, and a
   later frame that leaves some of its bytes as they are would pin those objects. */
__attribute__((noinline)) static void wipe_stack(void) {
  char used[2048];
  explicit_bzero(used, sizeof used);
}

/* A thread that was interrupted may have checked the limit of its buffer already, so what is left
   of that is held for it. The others lose theirs. */
static void take_buffers(void) {
  FOR_EACH_MUTATOR (thread)
    FOR_EACH_STREAM(stream, thread) {
      size_t top = top_of(stream);
      if (!thread->is_interrupted || !top || top == stream->hole.end) {
        drop_buffer(stream);
        continue;
      }
      drop_claim(stream);
      if (must_seal_holes && stream->hole.first < top)
        seal_hole((struct span){stream->hole.first, top}, top);
      CLEAR_BITS(young, top, stream->hole.end);
      block_of(top)->starts &= ~bit_of(top);
      region_of(top)->is_held = true;
    }
}

static void give_back_buffers(void) {
  FOR_EACH_MUTATOR (thread)
    FOR_EACH_STREAM(stream, thread)
  if (stream->buffer->top) {
    size_t top = stream->hole.first = top_of(stream);
    sweep(region_of(top)); /* later, its thread may be setting start bits */
    SET_BITS(young, top, stream->hole.end);
    block_of(top)->starts |= bit_of(top);
    region_of(top)->is_held = false;
    note_young(region_of(top));
  }
}

static void dirty_object(char *object, void *largest_bytes) {
  dirty_cards(object, end_of_object(object));
  *(size_t *)largest_bytes = MAX(*(size_t *)largest_bytes, size_of(object));
}

static void dirty_if_new(char *object, void *unused) {
  (void)unused;
  if (size_of(object) <= G1WB_GC_TOTAL_SIZE_(G1WB_GC_YOUNG_SIZE_))
    dirty_cards(object, end_of_object(object));
}

static const char *collect(enum pause_kind kind) {
  size_t extra_bytes = dirty_exposed_objects() + dirty_stacks_in_heap();
  if (kind == YOUNG_PAUSE && !barriers_are_in_doubt) {
    size_t bytes_in_hand = 0;
    visit_objects_in_hand(dirty_object, &bytes_in_hand);
    return collect_nursery(extra_bytes, bytes_in_hand);
  }
  barriers_are_in_doubt = false;
  abandon_cycle();
  collect_fully(kind == OUT_OF_ROOM_PAUSE);
  reset_cycle();
  return kind == OUT_OF_ROOM_PAUSE ? "full, out of room" : "full";
}

__attribute__((noinline)) static const char *work(const struct request *request) {
  if (request->kind == MARKING_PAUSE) {
    take_step_in_pause();
    return "marking";
  }
  take_buffers();
  note_sheets_in_hand();
  if (config.debug & G1WB_GC_VERIFY)
    verify_before_pause();
  const char *name = collect(request->kind);
  if (config.debug & G1WB_GC_VERIFY)
    verify_after_pause();
  if (request->inspect)
    request->inspect(request->data);
  /* A new object that has become old may still be filled with no barrier. */
  visit_objects_in_hand(dirty_if_new, NULL);
  give_back_buffers();
  note_sheets_in_hand();
  prepare_for_program();
  consider_review();
  return name;
}

/* `trace` may store a slot back, and its barrier would have the object traced in every pause. */
static const char *work_without_barriers(const struct request *request) {
  hold_barriers(true);
  int held = g1wb_earlyret_hold(); /* it may be compiled with earlyret=all */
  const char *name = work(request);
  g1wb_earlyret_restore(held);
  hold_barriers(false);
  return name;
}

static void stop_and_work(const struct request *request) {
  hold_steps();
  stop_the_world(&request->programs_mask);
  await_steps();
  size_t used_before = used_bytes();
  uint64_t copied_before = counters[G1WB_GC_COPIED_BYTES];
  uint64_t cards_before = counters[G1WB_GC_SCANNED_CARDS];
  const char *name = config.trace || config.roots ? work_without_barriers(request) : work(request);
  wipe_stack();
  pause_count++;

  count_stall(&(struct pause_record){
      .name = name,
      .used_before = used_before,
      .used_after = used_bytes(),
      .copied_bytes = (size_t)(counters[G1WB_GC_COPIED_BYTES] - copied_before),
      .cards = (size_t)(counters[G1WB_GC_SCANNED_CARDS] - cards_before)});
  restart_the_world();
  release_steps();
}

bool wait_for_pauses(void) {
  if (!is_pause_wanted)
    return false;
  begin_stall(NULL);
  while (sit_out_pause()) {
  }
  excuse_stall();
  return true;
}

static void pause_unless_done(const struct request *request) {
  wait_for_pauses();
  if (request->kind >= FULL_PAUSE || pause_count == request->pause_count)
    stop_and_work(request);
}

static int pause_under_loaders_lock(struct dl_phdr_info *object, size_t size, void *request) {
  (void)object, (void)size;
  lock_heap();
  pause_unless_done(request);
  unlock_heap();
  return 1;
}

/* The program's signal handlers may store references or call longjmp, so they wait for its end. */
static void run_request(struct request request) {
  begin_stall(NULL);
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  request.pause_count = pause_count;
  request.programs_mask = block_signals();
  /* No thread may be stopped while it has the loader's lock. */
  if (is_plain && stops_by_signal && !is_loader_in_doubt) {
    unlock_heap();
    pthread_rwlock_rdlock(&fork_lock);
    dl_iterate_phdr(pause_under_loaders_lock, &request);
    pthread_rwlock_unlock(&fork_lock);
    lock_heap();
  } else {
    pause_unless_done(&request);
  }
  unlock_heap();
  pthread_setcancelstate(cancel_state, NULL);
  pthread_sigmask(SIG_SETMASK, &request.programs_mask, NULL);
  lock_heap();
  wait_for_pauses();
}

void run_pause(enum pause_kind kind) {
  run_request((struct request){.kind = kind});
}

void inspect_live_heap(void (*inspect)(void *data), void *data) {
  run_request((struct request){.kind = FULL_PAUSE, .inspect = inspect, .data = data});
}

void exclude_pauses(void) {
  pthread_rwlock_wrlock(&fork_lock);
}

void admit_pauses(bool is_child) {
  if (is_child)
    pthread_rwlock_init(&fork_lock, NULL);
  else
    pthread_rwlock_unlock(&fork_lock);
}

size_t run_finalizers(void) {
  if (!self.due || self.is_finalizing)
    return 0;
  size_t count = 0;
  self.is_finalizing = true;
  for (struct watch *watch; (watch = self.due); count++, lock_heap()) {
    volatile struct watch taken = *watch;
    free_watch(watch);
    unlock_heap_and_stay_busy();
    end_stall();
    set_busy(false);
    if (taken.is_later)
      ((void (*)(void *, void *))(void (*)(void))taken.finalizer)(taken.object, taken.data);
    else
      taken.finalizer(taken.object);
    taken.object = taken.data = NULL;
    if (self.membership != ATTACHED)
      die("a finalizer has detached its thread");
  }
  wipe_stack();
  self.is_finalizing = false;
  return count;
}
