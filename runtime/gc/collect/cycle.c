/* SPDX-License-Identifier: MIT */
/* Moves from phase to phase, and paces the steps by how fast the old objects grow. */
#include "cycle.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/scanning.h"
#include "gc/roots/stacks.h"
#include "gc/weak/outside-sizes.h"
#include "gc/weak/postponing.h"
#include "marking.h"
#include "young.h"

#include <sched.h>

enum {
  /* Without a nursery_size it is between these, and at most a part of the old objects. It grows
     while more than SURVIVING_PERCENT survives, since that gives objects more time to die; and it
     shrinks when a pause has read more than PAUSE_BYTES, of survivors and cards. */
  LEAST_NURSERY = 2 << 20,
  MOST_NURSERY = 8 << 20,
  OLD_BYTES_PER_GROWN_BYTE = 4,
  SURVIVING_PERCENT = 2,
  PAUSE_BYTES = 4 << 20,

  /* Each young collection reads the roots, and a byte for each card. The nursery is at least this
     many times the first, and this part of the old objects, so that those cost little. */
  NURSERY_PER_ROOT_BYTE = 4,
  OLD_BYTES_PER_NURSERY_BYTE = 128,

  /* Marking begins when this percentage of the live bytes has become old, and LEAST_GROWTH. It also
     begins after allocating IDLE_TURNOVER times their size, since they may have died meanwhile. */
  GROWTH_PERCENT = 63,
  LEAST_GROWTH = 4 << 20,
  IDLE_TURNOVER = 32,
  POSTPONED_TURNOVER = 4, /* the same while finalizers wait for it */

  /* For each byte that becomes old, this many are marked. */
  WORK_PER_OLD_BYTE = 16,

  /* A step marks about this much, or sweeps this many regions. */
  STEP_BYTES = 512 << 10,
  STEP_REGIONS = 32,

  /* The pause that is to end marking scans this much. If more is left, the marker hurries, so
     that the program has less time to make more; and the next pause scans more. */
  FINAL_MARKING_BYTES = 1 << 20,
  HURRIED_WORK_PER_BYTE = 32,

  /* A thread waits for the marker when it is this many steps behind. */
  MOST_OWED_STEPS = 32,

  /* A mixed collection copies about this much. */
  CANDIDATE_BYTES = 1 << 20,

  /* Survivors are copied while they are fewer than this, so the nursery stays in one piece. */
  COPYING_PERCENT = 25,

  /* If most had to stay or lay close together, the next so many pauses do not try. */
  PAUSES_WITHOUT_COPYING = 64,

  /* Where survivors are this rare and stay in place, a small hole would be filled again and again.
     So this much is left empty, and a part of the old objects' size. */
  RARE_PERCENT = 10,
  SMALL_HEAP_HOLES = 4 << 20,
  BIG_HEAP_HOLES = 16 << 20,

  /* While a program builds a big structure, tracing it gains nothing. When this much of each
     nursery has survived for so many bytes, half as many again become old untraced, up to the most.
   */
  BUILDING_PERCENT = 80,
  LEAST_BUILT_BYTES = 8 << 20,
  MOST_UNTRACED_BYTES = 32 << 20,

  /* A cycle under G1WB_GC_STRESS takes many pauses even in a tiny heap. */
  STRESS_STEP_BYTES = 256
};

static enum { IDLE, MARKING, SWEEPING } phase;
static bool is_marker_idle, is_hurrying, will_copy, is_survival_rare;
static unsigned pauses_without_copying;
static bool is_marker_taken; /* by a thread that takes a step without the lock */
static size_t nursery_size, budget, allocated_since_pause;
static size_t born_old, born_marked; /* bytes, since the last pause and in this marking */
static uint64_t allocated_while_idle, outside_bytes_after_pause;
static size_t growth_before_marking; /* how much more may become old while the cycle is idle */
static size_t final_marking_bytes, scanned_bytes;
static double urgency;
static size_t built_bytes, untraced_left;
static double work_per_allocated_byte, owed_work;

static bool is_stressed(void) {
  return config.debug & G1WB_GC_STRESS;
}

static size_t free_bytes(void) {
  return heap.size - UNUSED_REGIONS * heap.region_size - heap.old_bytes;
}

static void plan_next_marking(size_t live_bytes) {
  size_t room = heap.size - UNUSED_REGIONS * heap.region_size - live_bytes;
  uint64_t growth = (live_bytes + outside_bytes) / 100 * GROWTH_PERCENT;
  growth_before_marking = (size_t)MIN(MAX(growth, LEAST_GROWTH), room / 2);
  allocated_while_idle = 0;
}

static void set_budget(size_t extra_bytes) {
  size_t size = nursery_size;
  if (!config.nursery_size)
    size = MAX(MAX(size, NURSERY_PER_ROOT_BYTE * (root_bytes + extra_bytes)),
               heap.old_bytes / OLD_BYTES_PER_NURSERY_BYTE);
  budget = MIN(size, MAX(free_bytes() / 2, heap.region_size));
  allocated_since_pause = 0;
  born_old = 0;
  outside_bytes_after_pause = outside_bytes;
}

void reset_cycle(void) {
  phase = IDLE;
  nursery_size = config.nursery_size ? config.nursery_size : LEAST_NURSERY;
  built_bytes = untraced_left = 0;
  work_per_allocated_byte = 1;
  will_copy = !is_plain;
  give_tables_back();
  plan_next_marking(heap.old_bytes);
  set_budget(0);
}

void abandon_cycle(void) {
  if (phase == MARKING)
    abandon_marking();
  phase = IDLE;
}

size_t nursery_budget(void) {
  return budget - MIN(budget, allocated_since_pause);
}

size_t tolerated_use(void) {
  size_t holes = MIN(SMALL_HEAP_HOLES + heap.old_bytes / 2, BIG_HEAP_HOLES + heap.old_bytes / 8);
  holes = MIN(holes, free_bytes() / 16); /* a big object needs whole regions */
  return is_survival_rare || will_copy ? heap.old_bytes + budget + holes : 0;
}

void count_growth(size_t bytes) {
  allocated_since_pause += MIN(bytes, SIZE_MAX - allocated_since_pause);
  allocated_while_idle += bytes;
  owed_work +=
      MAX(urgency * work_per_allocated_byte, is_hurrying * HURRIED_WORK_PER_BYTE) * (double)bytes;
}

void count_allocation(size_t bytes) {
  add_to_counter(G1WB_GC_ALLOCATED_BYTES, bytes);
  count_growth(bytes);
}

/* Marking need not scan zeros, and cards tell it of all else. */
void note_born_old(char *object) {
  born_old += size_of(object);
  if (phase != MARKING)
    return;
  born_marked += size_of(object);
  block_of(granule_at(object))->marks = bit_of(granule_at(object));
}

/* What would be used again before the next marking is not worth giving back. */
static size_t kept_bytes(void) {
  return growth_before_marking + 2 * budget;
}

bool is_far_behind(void) {
  return phase == MARKING && owed_work >= MOST_OWED_STEPS * STEP_BYTES;
}

bool is_step_due(void) {
  if (phase == MARKING)
    return !is_marker_idle && !is_stressed() && owed_work >= STEP_BYTES &&
           (!is_marker_taken || is_hurrying || is_far_behind());
  return phase == SWEEPING || heap.resident_count > heap.used_count + regions_for(kept_bytes()) + 1;
}

bool does_step_need_pause(void) {
  return phase == MARKING && config.trace;
}

/* The thread stays busy meanwhile, so no pause can begin. */
static void take_marking_step(void) {
  owed_work = MAX(owed_work - STEP_BYTES, 0);
  scanned_bytes += STEP_BYTES;
  is_marker_taken = true;
  unlock_heap_and_stay_busy();
  bool is_done = continue_marking(STEP_BYTES);
  lock_heap();
  is_marker_idle = is_done;
  is_marker_taken = false;
}

void wait_for_marker(void) {
  while (is_marker_taken) {
    unlock_heap_and_stay_busy();
    sched_yield();
    lock_heap();
  }
}

void forget_marker(void) {
  is_marker_taken = false;
}

void take_step(void) {
  wait_for_marker();
  if (phase == MARKING) {
    take_marking_step();
  } else if (phase == IDLE) {
    give_memory_back(kept_bytes());
  } else if (continue_sweeping(STEP_REGIONS)) {
    phase = IDLE;
    give_tables_back();
  }
}

bool may_end_marking(void) {
  return phase == MARKING && is_marker_idle;
}

static bool is_marking_due(void) {
  return !growth_before_marking || is_stressed() ||
         allocated_while_idle / IDLE_TURNOVER > MAX(heap.old_bytes, LEAST_GROWTH) ||
         (has_postponed_finalizers && allocated_while_idle / POSTPONED_TURNOVER > heap.old_bytes);
}

/* A copy that a signal has interrupted may hold half of a reference. */
static bool may_move(void) {
  return !is_plain && !is_any_thread_interrupted();
}

static void begin_marking(void) {
  start_marking(may_move() ? MIN(CANDIDATE_BYTES, free_bytes() / 2) : 0);
  phase = MARKING;
  has_postponed_finalizers = false;
  owed_work = 0;
  urgency = 1;
  scanned_bytes = born_marked = 0;
  final_marking_bytes = is_stressed() ? STRESS_STEP_BYTES : FINAL_MARKING_BYTES;
  is_marker_idle = is_hurrying = false;
}

/* Returns the pause's name. */
static const char *end_marking(size_t bytes) {
  is_marker_idle = false;
  if (!try_to_end_marking(bytes)) {
    final_marking_bytes += MIN(final_marking_bytes / 8, heap.size);
    is_hurrying = true;
    owed_work = 0;
    return "young, marking goes on";
  }
  phase = SWEEPING;
  add_to_counter(G1WB_GC_MARKINGS, 1);
  plan_next_marking(marked_bytes());
  growth_before_marking -= MIN(growth_before_marking, born_marked);
  if (!may_move())
    drop_candidates();
  return collect_candidates() ? NULL : "young, marking ends";
}

static void resize_nursery(double survival, size_t read_bytes) {
  size_t most = MIN(MAX(heap.old_bytes / OLD_BYTES_PER_GROWN_BYTE, LEAST_NURSERY), MOST_NURSERY);
  double factor = MIN((double)PAUSE_BYTES / (double)MAX(read_bytes, 1), 2);
  if (factor < 1)
    nursery_size = MAX((size_t)((double)nursery_size * factor), LEAST_NURSERY);
  else if (survival * 100 > SURVIVING_PERCENT)
    nursery_size = MAX(nursery_size, MIN((size_t)((double)nursery_size * factor), most));
}

static void adapt_to(size_t survivors, size_t read_bytes, size_t unmoved_bytes) {
  if (allocated_since_pause < budget / 2 || is_stressed()) /* too short to judge by */
    return;
  double survival = (double)survivors / (double)MAX(allocated_since_pause, 1);
  work_per_allocated_byte = WORK_PER_OLD_BYTE * MIN(MAX(survival, 0.02), 1);
  is_survival_rare = survival * 100 < RARE_PERCENT;
  if (unmoved_bytes > MAX(survivors / 2, allocated_since_pause / 1024))
    pauses_without_copying = PAUSES_WITHOUT_COPYING;
  pauses_without_copying -= pauses_without_copying > 0;
  will_copy = may_move() && survival * 100 < COPYING_PERCENT && !pauses_without_copying;
  built_bytes = survival * 100 > BUILDING_PERCENT ? built_bytes + survivors : 0;
  untraced_left = built_bytes > LEAST_BUILT_BYTES ? MIN(built_bytes / 2, MOST_UNTRACED_BYTES) : 0;
  if (!config.nursery_size)
    resize_nursery(survival, read_bytes);
}

static const char *empty_nursery(void) {
  enum card_state taken = phase == MARKING ? PENDING : CLEAN;
  size_t survivors;
  bool is_traced = !untraced_left || free_bytes() / 4 < allocated_since_pause;
  if (is_traced) {
    uint64_t cards = counters[G1WB_GC_SCANNED_CARDS], copied = counters[G1WB_GC_COPIED_BYTES];
    bool may_copy = will_copy && may_move();
    survivors = collect_young(taken, may_copy);
    cards = counters[G1WB_GC_SCANNED_CARDS] - cards;
    copied = counters[G1WB_GC_COPIED_BYTES] - copied;
    size_t read_bytes = survivors + (size_t)cards * card_cost();
    size_t unmoved_bytes = may_copy ? survivors - (size_t)copied : 0;
    uint64_t outside = outside_bytes - MIN(outside_bytes, outside_bytes_after_pause);
    survivors += (size_t)MIN(outside, SIZE_MAX / 4);
    adapt_to(survivors + born_old, read_bytes, unmoved_bytes);
  } else {
    promote_all(taken);
    survivors = allocated_since_pause;
    built_bytes += survivors;
    untraced_left -= MIN(untraced_left, survivors);
  }
  growth_before_marking -= MIN(growth_before_marking, survivors + (is_traced ? born_old : 0));
  return is_traced ? "young" : "young, all promoted";
}

const char *collect_nursery(size_t extra_bytes, size_t bytes_in_hand) {
  if (has_filtered_barriers()) {
    abandon_cycle();
    make_up_for_filters();
  }
  /* These are written anew before every pause, so marking could never catch up with them. */
  size_t rewritten = ((extra_bytes + bytes_in_hand + born_old) >> card_shift) * card_cost();
  const char *name = empty_nursery();
  if (phase != MARKING && is_marking_due()) {
    begin_marking();
    /* Where barriers pass over some stores, marking cannot wait for the next pause. */
    name = has_filtered_barriers() ? end_marking(SIZE_MAX) : "young, marking begins";
  } else if (phase == MARKING && is_marker_idle) {
    name = end_marking(final_marking_bytes + rewritten);
  } else if (phase == MARKING && is_stressed()) {
    is_marker_idle = continue_marking((final_marking_bytes += STRESS_STEP_BYTES / 16) + rewritten);
  } else if (phase == MARKING && scanned_bytes / 2 > heap.old_bytes) {
    urgency = MIN(urgency * 1.5, 1e6); /* the program dirties cards faster than they are scanned */
  }
  add_to_counter(name ? G1WB_GC_YOUNG_COLLECTIONS : G1WB_GC_MIXED_COLLECTIONS, 1);
  set_budget(extra_bytes + bytes_in_hand / (2 * NURSERY_PER_ROOT_BYTE));
  return name ? name : "mixed";
}
