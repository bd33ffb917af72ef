/* SPDX-License-Identifier: MIT */
/* Paces marking by how fast the old objects grow. */
#include "pacing.h"

#include "gc/common/environment.h"
#include "gc/roots/stacks.h"
#include "gc/threads/stopping.h"
#include "gc/weak/outside-sizes.h"
#include "gc/weak/postponing.h"
#include "marking.h"

enum {
  /* Marking should end when this percentage of the live bytes has become old, and LEAST_GROWTH. It
     also begins after allocating IDLE_TURNOVER times their size, since they may have died. */
  GROWTH_PERCENT = 58,
  LEAST_GROWTH = 4 << 20,
  IDLE_TURNOVER = 32,
  POSTPONED_TURNOVER = 4, /* the same while finalizers wait for it */

  /* Its *runway* is this part of that growth. Beyond that it hurries more with each pause. */
  RUNWAY_SHARE = 4,

  /* For each byte that becomes old, this many are marked: by the program's threads alone, or when
     the collector's have processors to do it on. */
  WORK_PER_OLD_BYTE = 16,
  HELPED_WORK_PER_OLD_BYTE = 4,

  /* A step marks at most this much. Helpers are granted a few while they wake. */
  MOST_STEP_BYTES = 512 << 10,
  GRANTED_STEPS = 8,
  STEPS_OF_FAR_BEHIND = 32,

  /* If a pause fails to end marking, that hurries, so that the program has less time to make more
     work; and twice as much each time that the rest has not shrunk. */
  HURRIED_WORK_PER_BYTE = 32,
  MOST_WORK_PER_BYTE = 1 << 14,

  /* In a greater hurry, steps would follow each other like one long stall. So within two runways a
     thread runs for this part of a step's time before the next, and a tenth less as the hurry
     grows. */
  RESTING_PERCENT = 50,

  /* After this many failures, or beyond the runway, a pause scans what is written anew before each.
   */
  PATIENCE = 8,

  /* A cycle under G1WB_GC_STRESS takes many pauses even in a tiny heap. */
  STRESS_STEP_BYTES = 256
};

enum phase phase;
size_t growth_before_marking;

static uint64_t allocated_while_idle;
static size_t growth_while_marking, runway, born_marked, final_marking_bytes;
static double hurry, owed_work, rest_per_step;
static struct progress {
  size_t scanned_bytes, reached_bytes, growth;
  unsigned count;
  size_t catching_up; /* what was scanned since the attempt before */
} at_attempt;         /* the latest to end marking */

/* A tiny pause_goal asks for a tiny nursery, and so the least growth is in proportion. */
static size_t least_growth(void) {
  return MIN(bytes_per_pause(), LEAST_GROWTH / 64) * 64;
}

size_t step_bytes(void) {
  return MIN(bytes_per_pause() / 2, MOST_STEP_BYTES);
}

double owed_steps(void) {
  return owed_work / (double)step_bytes();
}

bool is_far_behind(void) {
  return phase == MARKING && owed_steps() >= STEPS_OF_FAR_BEHIND;
}

unsigned spare_helpers(void) {
  return MIN(helper_count, crew_size - MIN(running_count, crew_size));
}

static bool is_marking_helped(void) {
  return spare_helpers() && may_share_walks();
}

/* The next marking begins as much earlier as the old objects have grown during the last. Where the
   new ones have lived, about as many were marked and have died since, so that counts twice. Memory
   outside counts half, since it has some that is dead and waits for its finalizer. */
void plan_next_marking(size_t live_bytes) {
  size_t room = heap.size - UNUSED_REGIONS * heap.region_size - MIN(live_bytes, heap.old_bytes);
  uint64_t growth = (live_bytes + outside_bytes / 2) / 100 * GROWTH_PERCENT;
  runway = (size_t)MIN(MAX(growth, least_growth()), room) / RUNWAY_SHARE;
  double early = (double)growth_while_marking * (1 + survival_rate());
  growth -= (uint64_t)MIN(early, (double)growth / 2);
  growth_before_marking = (size_t)MIN(MAX(growth, least_growth()), room / 2);
  growth_before_marking -= MIN(growth_before_marking, born_marked);
  allocated_while_idle = born_marked = 0;
  note_live_bytes(live_bytes);
}

bool is_marking_due(void) {
  return !growth_before_marking || is_stressed() ||
         allocated_while_idle / IDLE_TURNOVER > MAX(heap.old_bytes, least_growth()) ||
         (has_postponed_finalizers && allocated_while_idle / POSTPONED_TURNOVER > heap.old_bytes);
}

/* It would be used again before the next marking ends. */
size_t kept_bytes(void) {
  return growth_before_marking + growth_while_marking + 2 * whole_nursery_budget() +
         heap.old_bytes / 8;
}

static double work_per_byte(void) {
  double work = is_marking_helped() ? HELPED_WORK_PER_OLD_BYTE : WORK_PER_OLD_BYTE;
  return MAX(work * MAX(survival_rate(), 0.02), hurry);
}

void count_growth(size_t bytes) {
  use_nursery(bytes);
  allocated_while_idle += bytes;
  if (phase == MARKING)
    owed_work += work_per_byte() * (double)bytes;
}

void count_promotion(size_t bytes) {
  growth_before_marking -= MIN(growth_before_marking, bytes);
  if (phase == MARKING)
    growth_while_marking += MIN(bytes, heap.size - growth_while_marking);
}

void count_marked(size_t bytes) {
  owed_work -= (double)bytes;
}

/* Marking need not scan zeros, and cards tell it of all else. */
void note_born_old(char *object) {
  count_born_old(size_of(object));
  if (phase != MARKING)
    return;
  born_marked += size_of(object);
  block_of(granule_at(object))->marks = bit_of(granule_at(object));
}

size_t bytes_per_step(void) {
  double bytes = ((double)step_bytes() - MIN(owed_work, 0)) / work_per_byte();
  return phase == MARKING && bytes < (double)heap.size ? (size_t)bytes : heap.size;
}

void rest_after_steps(void) {
  if (phase != MARKING || !stall.start || hurry <= HURRIED_WORK_PER_BYTE ||
      growth_while_marking / 2 > runway)
    return;
  uint64_t now = nanoseconds();
  self.rests_until = now + (uint64_t)((double)MIN(now - stall.start, pause_goal()) * rest_per_step);
}

static void grant_steps(void) {
  owed_work = is_marking_helped() ? -GRANTED_STEPS * (double)step_bytes() : 0;
}

void begin_pacing(void) {
  has_postponed_finalizers = false;
  growth_while_marking = born_marked = 0;
  at_attempt = (struct progress){.catching_up = SIZE_MAX};
  final_marking_bytes = is_stressed() ? STRESS_STEP_BYTES : bytes_per_pause();
  hurry = 0;
  rest_per_step = RESTING_PERCENT / 100.0;
  grant_steps();
}

static void press_harder(double factor) {
  hurry = MIN(factor * work_per_byte(), MOST_WORK_PER_BYTE);
  rest_per_step *= 0.9;
}

/* An attempt may come early, when the program has taken a structure out of the markers' way.
   Threads that do not allocate cannot be slowed, so the pause also scans more each time. */
void hurry_marking(void) {
  size_t catching_up = marking.tally.scanned_bytes - at_attempt.scanned_bytes;
  bool has_found_much = (marking.tally.reached_bytes - at_attempt.reached_bytes) / 2 >
                        growth_while_marking - at_attempt.growth;
  if (!has_found_much && catching_up > at_attempt.catching_up / 4 * 3) {
    press_harder(2);
    final_marking_bytes +=
        MIN(final_marking_bytes / (is_any_thread_interrupted() ? 1 : 8), heap.size);
  }
  if (!is_marking_helped())
    hurry = MAX(hurry, HURRIED_WORK_PER_BYTE);
  at_attempt = (struct progress){marking.tally.scanned_bytes, marking.tally.reached_bytes,
                                 growth_while_marking, at_attempt.count + 1, catching_up};
  grant_steps();
}

void review_pace(void) {
  if (is_stressed()) {
    final_marking_bytes += STRESS_STEP_BYTES / 16;
  } else if (growth_while_marking > runway || marking.tally.scanned_bytes / 2 > heap.old_bytes) {
    press_harder(1.25);
    owed_work = MAX(owed_work, 0);
  }
}

size_t bytes_for_final_marking(size_t rewritten) {
  bool is_patient = at_attempt.count < PATIENCE && growth_while_marking <= runway && !is_stressed();
  return final_marking_bytes + (is_patient ? 0 : rewritten);
}
