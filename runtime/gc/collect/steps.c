/* SPDX-License-Identifier: MIT */
/* A step runs without the lock, and a pause waits until none is under way. */
#include "steps.h"

#include "gc/heap/sweeping.h"
#include "gc/threads/stopping.h"
#include "marking.h"

/* A thread that is far behind waits for this many nanoseconds, if others have all the work in hand.
 */
enum { WAITING_TIME = 100000 };

atomic_bool may_end_marking;

static atomic_uint step_count; /* of those under way */
static unsigned helpers_step_count, hold_count;
static bool is_sweeping_left_to_helpers;

void leave_sweeping_to_helpers(bool leaves) {
  is_sweeping_left_to_helpers = leaves && spare_helpers();
}

void count_allocation(size_t bytes) {
  add_to_counter(G1WB_GC_ALLOCATED_BYTES, bytes);
  count_growth(bytes);
  if (spare_helpers() && is_new_memory_due(growth_before_marking))
    call_helpers(1);
}

static bool has_memory_to_give(void) {
  return heap.resident_count > heap.used_count + regions_for(kept_bytes()) + 1;
}

static bool may_mark_now(void) {
  return !hold_count && has_work(&marking) && step_count < (marking.is_shared ? crew_size : 1);
}

bool is_step_due(void) {
  if (phase == MARKING)
    return !may_end_marking && !is_stressed() && owed_steps() >= 1 &&
           (may_mark_now() || is_far_behind()) && nanoseconds() >= self.rests_until;
  return phase == SWEEPING ? !hold_count && !is_sweeping_left_to_helpers : has_memory_to_give();
}

const char *name_of_step(void) {
  return phase == MARKING    ? "step of marking"
         : phase == SWEEPING ? "step of sweeping"
                             : "giving memory back";
}

static bool has_work_for_helpers(void) {
  return helpers_step_count < spare_helpers() && !hold_count &&
         (phase == MARKING ? may_share_walks() && may_mark_now() : phase == SWEEPING);
}

static void call_helper_if_needed(void) {
  if (has_work_for_helpers())
    call_helpers(1);
}

static void count_marking_step(size_t bytes) {
  count_marked(bytes);
  may_end_marking = !step_count && !has_work(&marking);
}

bool does_step_need_pause(void) {
  return phase == MARKING && config.trace;
}

void take_step_in_pause(void) {
  if (phase == MARKING)
    count_marking_step(continue_marking(step_bytes()));
}

static void take_marking_step(void) {
  step_count++;
  unlock_heap_and_stay_busy();
  size_t bytes = continue_marking(step_bytes());
  lock_heap();
  step_count--;
  count_marking_step(bytes);
}

static void wait_for_markers(void) {
  unlock_heap_and_stay_busy();
  uint64_t end = nanoseconds() + WAITING_TIME;
  for (unsigned turn = 0; step_count && !is_pause_wanted && nanoseconds() < end; turn++)
    relax(turn);
  lock_heap();
}

static void take_sweeping_step(void) {
  struct sweeps sweeps;
  claim_sweeps(&sweeps);
  step_count++;
  unlock_heap_and_stay_busy();
  do_sweeps(&sweeps);
  lock_heap();
  step_count--;
  finish_sweeps(&sweeps);
  if (phase == SWEEPING && continue_sweeping(0)) {
    phase = IDLE;
    give_tables_back();
  }
}

bool must_prepare_memory(void) {
  return running_count > 1 && crew_size > 1 && !spare_helpers() &&
         is_new_memory_due(growth_before_marking);
}

/* It is no step that a pause would wait for. */
bool prepare_memory(void) {
  struct stretch stretch;
  if (!claim_new_memory(growth_before_marking, &stretch))
    return false;
  unlock_heap_and_stay_busy();
  populate(stretch);
  lock_heap();
  return true;
}

void take_step(void) {
  if (phase == IDLE)
    give_memory_back(kept_bytes());
  else if (phase == SWEEPING)
    take_sweeping_step();
  else if (may_mark_now())
    take_marking_step();
  else
    wait_for_markers();
  call_helper_if_needed();
}

bool take_helpers_step(void) {
  if (helpers_step_count < spare_helpers() && (phase != MARKING || owed_steps() <= 0) &&
      prepare_memory())
    return true;
  if (!has_work_for_helpers())
    return false;
  helpers_step_count++;
  take_step();
  helpers_step_count--;
  return true;
}

void hold_steps(void) {
  hold_count++;
  marking.must_stop = true;
}

void await_steps(void) {
  while (step_count) {
    unlock_heap_and_stay_busy();
    for (unsigned turn = 0; step_count; turn++)
      relax(turn);
    lock_heap();
  }
  marking.must_stop = false;
}

void release_steps(void) {
  hold_count--;
  call_helper_if_needed();
}

void forget_steps(void) {
  hold_count = helpers_step_count = 0;
}
