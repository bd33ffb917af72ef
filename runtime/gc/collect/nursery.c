/* SPDX-License-Identifier: MIT */
/* Judges the next nursery by the last. If that was wrong and a pause runs late, the pause gives up
   and makes all of the nursery old, which takes little time since nothing has to move. */
#include "nursery.h"

#include "aging.h"
#include "gc/common/environment.h"
#include "gc/roots/scanning.h"
#include "gc/roots/stacks.h"
#include "gc/threads/stopping.h"
#include "gc/weak/outside-sizes.h"

enum {
  /* Without a nursery_size, each running thread has between these many times what a pause may scan,
     but the most is a part of the live objects, or the memory that they may still grow by. */
  LEAST_PAUSES = 2,
  MOST_PAUSES = 16,
  LEAST_NURSERY = 2 << 20,
  PERCENT_OF_LIVE = 25,

  /* It doubles while this much survives, since that gives objects more time to die, and while
     pauses keep within this part of their goal. Where a quarter are cut short, that sets a ceiling,
     which rises slowly. */
  SURVIVING_PERCENT = 2,
  PLANNED_PERCENT = 75,
  WEIGHT_OF_CUT = 3,
  CEILING_PERCENT = 60,
  PAUSES_PER_DOUBLING = 32,

  /* Each young collection reads the roots. The nursery is at least this many times as big. */
  NURSERY_PER_ROOT_BYTE = 4,

  /* Survivors are copied while they are fewer than this, so the nursery stays in one piece. */
  COPYING_PERCENT = 25,

  /* If most had to stay or lay close together, the next so many pauses do not try. */
  PAUSES_WITHOUT_COPYING = 64,

  /* Where survivors are this rare and stay in place, a small hole would be filled again and again.
     So this much is left empty, and a part of the old objects' size. */
  RARE_PERCENT = 10,
  SMALL_HEAP_HOLES = 4 << 20,
  BIG_HEAP_HOLES = 16 << 20,

  /* A collection is futile if it handles this many bytes for each that it frees: marking would free
     them for less. When all have been for so many of the least nurseries, half as many bytes again
     become old untraced, up to the most, or to a part of the old objects. Barriers are off
     meanwhile. */
  FUTILE_RATIO = 4,
  NEGLIGIBLE_SHARE = 32, /* of the nursery, if it scans no more */
  FUTILE_NURSERIES = 4,
  MOST_UNTRACED_BYTES = 32 << 20,
  OLD_BYTES_PER_UNTRACED_BYTE = 8
};

static size_t live_bytes, nursery_size, ceiling, kept_young, budget, allocated, born_old;
static uint64_t outside_bytes_after_pause;
static double survival;
static bool will_copy;
static unsigned pauses_without_copying, recent_cuts;
static size_t futile_bytes, untraced_left;

static size_t times_pause(size_t count) {
  return (size_t)MIN((uint64_t)bytes_per_pause() * count * MIN(running_count, crew_size), SIZE_MAX);
}

static size_t least_size(void) {
  return MIN(times_pause(LEAST_PAUSES), (size_t)LEAST_NURSERY * MIN(running_count, crew_size));
}

void plan_nursery(size_t root_like_bytes, size_t spare_bytes) {
  size_t most = MAX(live_bytes / 100 * PERCENT_OF_LIVE, MIN(spare_bytes, live_bytes));
  nursery_size = MIN(nursery_size, MIN(most, times_pause(MOST_PAUSES)));
  size_t size = config.nursery_size;
  if (!size)
    size = MAX(MAX(nursery_size, least_size()),
               NURSERY_PER_ROOT_BYTE * (root_bytes + root_like_bytes));
  budget = MIN(size, MAX(free_bytes() / 2, heap.region_size));
  if (free_bytes() / 4 < budget)
    untraced_left = 0;
  allocated = born_old = 0;
  outside_bytes_after_pause = outside_bytes;
}

void reset_nursery(void) {
  nursery_size = least_size();
  ceiling = heap.size;
  futile_bytes = untraced_left = 0;
  survival = 1.0 / 16;
  will_copy = !is_plain;
  reset_aging();
  kept_young = 0;
  plan_nursery(0, 0);
}

void note_live_bytes(size_t bytes) {
  live_bytes = bytes;
}

size_t whole_nursery_budget(void) {
  return budget;
}

size_t nursery_budget(void) {
  return budget - MIN(budget, allocated);
}

void use_nursery(size_t bytes) {
  allocated += MIN(bytes, SIZE_MAX - allocated);
}

void count_born_old(size_t bytes) {
  born_old += bytes;
}

size_t born_old_bytes(void) {
  return born_old;
}

size_t tolerated_use(void) {
  size_t holes = MIN(SMALL_HEAP_HOLES + heap.old_bytes / 2, BIG_HEAP_HOLES + heap.old_bytes / 8);
  holes = MIN(holes, free_bytes() / 16); /* a big object needs whole regions */
  return survival * 100 < RARE_PERCENT || will_copy ? heap.old_bytes + kept_young + budget + holes
                                                    : 0;
}

double survival_rate(void) {
  return survival;
}

bool will_trace_nursery(void) {
  return !untraced_left;
}

/* A copy that a signal has interrupted may hold half of a reference. */
bool may_move(void) {
  return !is_plain && !is_any_thread_interrupted();
}

/* By default a thread that has no help gets twice the time, or it would give up on too much. */
static uint64_t time_for_pause(void) {
  return given_pause_goal || may_share_walks() ? pause_goal() : 2 * pause_goal();
}

static void resize(struct young_outcome outcome) {
  size_t size = MAX(nursery_size, least_size());
  recent_cuts = outcome.is_complete ? recent_cuts - (recent_cuts > 0) : recent_cuts + WEIGHT_OF_CUT;
  if (recent_cuts > 2 * WEIGHT_OF_CUT) {
    recent_cuts -= WEIGHT_OF_CUT;
    ceiling = size / 100 * CEILING_PERCENT;
  } else if (outcome.time < time_for_pause() * PLANNED_PERCENT / 100) {
    ceiling = MIN(ceiling + ceiling / PAUSES_PER_DOUBLING, heap.size);
    size += survival * 100 >= SURVIVING_PERCENT ? MIN(size, heap.size) : 0;
  }
  nursery_size = MIN(size, ceiling);
}

static void adapt_to(struct young_outcome outcome, size_t promoted, size_t unmoved) {
  if ((outcome.is_complete && allocated < budget / 2) || is_stressed()) /* too short to judge by */
    return;
  survival = MIN((double)promoted / (double)MAX(allocated, 1), 1);
  if (unmoved > MAX(promoted / 2, allocated / 256))
    pauses_without_copying = PAUSES_WITHOUT_COPYING;
  pauses_without_copying -= pauses_without_copying > 0;
  will_copy = may_move() && survival * 100 < COPYING_PERCENT && !pauses_without_copying;

  size_t freed = allocated + kept_young - MIN(allocated + kept_young, promoted);
  bool is_futile =
      MAX(outcome.are_young ? 0 : promoted, outcome.scanned_bytes) / FUTILE_RATIO > freed &&
      outcome.scanned_bytes > allocated / NEGLIGIBLE_SHARE;
  futile_bytes = is_futile ? MIN(futile_bytes, SIZE_MAX / 2) + MIN(allocated, 2 * least_size()) : 0;
  size_t most = MAX(MOST_UNTRACED_BYTES, heap.old_bytes / OLD_BYTES_PER_UNTRACED_BYTE);
  untraced_left = futile_bytes / FUTILE_NURSERIES > least_size() ? MIN(futile_bytes / 2, most) : 0;
  resize(outcome);
}

/* Whoever sets only the nursery's size has chosen the length of the pauses. */
static struct limit pause_limit(void) {
  if ((config.nursery_size && !given_pause_goal) || config.debug & G1WB_GC_VERIFY ||
      is_stressed() || free_bytes() / 4 < allocated)
    return NO_LIMIT;
  return (struct limit){bytes_per_pause(), time_for_pause()};
}

const char *collect_young_objects(enum card_state taken, bool must_empty, size_t *promoted) {
  *promoted = allocated + kept_young;
  if (!will_trace_nursery()) {
    kept_young = 0;
    promote_all(taken);
    reset_aging();
    futile_bytes = MIN(futile_bytes, SIZE_MAX / 2) + MIN(allocated, budget);
    untraced_left -= MIN(untraced_left, allocated);
    return "young, all promoted";
  }
  bool may_keep = !must_empty && should_keep_young() && !(config.debug & G1WB_GC_VERIFY) &&
                  free_bytes() / 4 > allocated && !nursery_budget();
  uint64_t copied = counters[G1WB_GC_COPIED_BYTES];
  size_t most_copied = is_stressed() ? SIZE_MAX : MAX(budget / 2, bytes_per_pause() / 2);
  bool may_copy = will_copy && may_move() && !may_keep;
  struct young_outcome outcome =
      collect_young(may_keep ? DIRTY : taken, may_copy ? most_copied : 0, pause_limit());
  copied = counters[G1WB_GC_COPIED_BYTES] - copied;
  uint64_t outside = outside_bytes - MIN(outside_bytes, outside_bytes_after_pause);
  if (outcome.is_complete)
    *promoted = outcome.surviving_bytes + (size_t)MIN(outside, SIZE_MAX / 4) + born_old;
  adapt_to(outcome, *promoted, may_copy ? outcome.surviving_bytes - (size_t)copied : 0);
  judge_survivors(outcome, allocated);
  kept_young = outcome.are_young ? outcome.surviving_bytes : 0;
  *promoted -= kept_young;
  return outcome.are_young     ? "young, none promoted"
         : outcome.is_complete ? "young"
                               : "young, cut short";
}
