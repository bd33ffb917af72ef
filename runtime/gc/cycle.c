/* SPDX-License-Identifier: MIT */
/* Moves from phase to phase, and paces the steps by how fast the old regions grow. */
#include "cycle.h"

#include "candidates.h"
#include "evacuation.h"
#include "exposed.h"
#include "marker.h"
#include "nursery.h"
#include "postponing.h"
#include "promotion.h"
#include "remembered.h"
#include "roots.h"

enum {
  /* Without a nursery_size it is between these, and shrinks when much of it survives. */
  LEAST_NURSERY = 2 << 20,
  MOST_NURSERY = 8 << 20,

  /* Marking begins when this percentage of the live bytes has become old, and LEAST_GROWTH. It also
     begins after allocating IDLE_TURNOVER times their size, since they may have died meanwhile. */
  GROWTH_PERCENT = 50,
  LEAST_GROWTH = 4 << 20,
  IDLE_TURNOVER = 32,
  POSTPONED_TURNOVER = 4, /* the same while finalizers wait for it */

  /* A marking that finds more than FRUITLESS_PERCENT live, in a heap that is not small, was wasted.
     The next one waits for twice the growth. */
  FRUITLESS_PERCENT = 95,
  SMALL_HEAP = 16 << 20,

  /* A marking spares what was read through a weak reference meanwhile, so polling could keep it for
     ever. So the next one is done whole in a pause: if the heap is small, if the live bytes have
     grown to this percentage since a marking that spared nothing, or if this many have spared. */
  SPARED_PERCENT = 125,
  MOST_SPARING_MARKINGS = 8,

  /* For each byte that becomes old, this many are marked, swept or searched. */
  WORK_PER_OLD_BYTE = 12,

  /* A step does at most this much of that. */
  STEP_BYTES = 256 << 10,

  /* A program that overwrites many references pays for each while marking lasts, so it hurries. */
  WORK_PER_LOGGED_VALUE = 64,
  MOST_EXTRA_WORK = 1 << 20,

  /* A candidate is at most this full, or the second where less than a sixteenth of the heap is
     free. Together they must free WORTHWHILE_PERCENT of the old regions. */
  CANDIDATE_PERCENT = 40,
  CROWDED_CANDIDATE_PERCENT = 80,
  WORTHWHILE_PERCENT = 10,

  /* While a program builds a big structure, copying it gains nothing. When this much of the
     nursery survives, the next one becomes old where it is; then two do, and so on up to the most.
   */
  BUILDING_PERCENT = 90,
  MOST_UNTRACED_NURSERIES = 8,

  /* The pause that ends marking scans at most this much. If more is left, marking goes on. */
  FINAL_MARKING_BYTES = 256 << 10,

  /* A cycle under G1WB_GC_STRESS takes many pauses even in a tiny heap. */
  STRESS_STEP_BYTES = 256
};

static enum { IDLE, MARKING, MARKING_FINALIZABLE, SWEEPING, REMEMBERING, MIXED } phase;
static bool is_marker_idle;

static size_t nursery_size;
static size_t budget;
static size_t allocated_since_pause;
static uint64_t allocated_while_idle;
static size_t growth_before_marking; /* how much more may become old while the cycle is idle */
static size_t hole_bytes;
static size_t live_before_marking;
static size_t surely_live_bytes;
static bool was_marking_fruitless, must_mark_in_pause;
static unsigned sparing_markings;
static unsigned untraced_in_a_row, untraced_left;
static double work_per_allocated_byte, owed_work;

static size_t old_bytes(void) {
  return used_bytes() - nursery_bytes();
}

static size_t free_bytes(void) {
  return (free_count() - MIN(free_count(), RESERVE_REGIONS)) << heap.region_shift;
}

static bool is_marking(void) {
  return phase == MARKING || phase == MARKING_FINALIZABLE;
}

static size_t live_bytes_in(enum region_state state) {
  size_t bytes = 0;
  FOR_EACH_REGION (region)
    bytes += state_of(region) == state ? region->live_bytes : 0;
  return bytes;
}

static void become_idle(void) {
  phase = IDLE;
  allocated_while_idle = 0;
  give_stacks_back();
  size_t growth = live_bytes_in(OLD) / 100 * GROWTH_PERCENT * (was_marking_fruitless ? 2 : 1);
  growth_before_marking = MIN(MAX(growth, LEAST_GROWTH), (free_bytes() + hole_bytes) / 2);
}

/* Half of the free room is left for the copies. A mixed pause has old objects to copy as well. */
static void set_budget(void) {
  size_t size = phase == MIXED && !config.nursery_size ? nursery_size / 2 : nursery_size;
  if (!config.nursery_size) /* each pause scans the stacks, which deep recursion makes long */
    size = MAX(size, 4 * stack_bytes);
  budget = MIN(size, MAX(free_bytes() / 2, heap.region_size));
  budget -= (budget >> heap.region_shift) * LEADING_GAP; /* or it would begin one more region */
  allocated_since_pause = 0;
}

void reset_cycle(void) {
  nursery_size = config.nursery_size ? config.nursery_size : LEAST_NURSERY;
  work_per_allocated_byte = 1;
  hole_bytes = uncopied_old_bytes = 0;
  untraced_in_a_row = untraced_left = 0;
  was_marking_fruitless = must_mark_in_pause = false;
  sparing_markings = 0;
  surely_live_bytes = live_bytes_in(OLD);
  become_idle();
  set_budget();
}

void abandon_cycle(void) {
  if (is_marking()) {
    g1wb_marking_stop();
    abandon_marking();
  } else if (phase == SWEEPING) {
    continue_sweeping(SIZE_MAX);
  }
  drop_candidates();
  phase = IDLE;
}

size_t nursery_budget(void) {
  return budget - MIN(budget, allocated_since_pause);
}

static bool is_mostly_garbage(const struct region *region) {
  size_t percent = free_bytes() < heap.size / 16 ? CROWDED_CANDIDATE_PERCENT : CANDIDATE_PERCENT;
  return region->live_bytes < heap.region_size / 100 * percent && !is_promoting_into(region);
}

static void end_sweeping(void) {
  if (choose_candidates(is_mostly_garbage) <= old_bytes() / 100 * WORTHWHILE_PERCENT)
    drop_candidates();
  hole_bytes = recycle_holes();
  if (has_candidates()) {
    start_remembering();
    phase = REMEMBERING;
  } else {
    become_idle();
  }
}

static void take_step(size_t bytes) {
  if (is_marking()) {
    size_t logged = g1wb_marking_poll(mark_value, NULL);
    is_marker_idle = continue_marking(bytes + MIN(logged * WORK_PER_LOGGED_VALUE, MOST_EXTRA_WORK));
  } else if (phase == SWEEPING) {
    if (continue_sweeping(bytes))
      end_sweeping();
  } else if (phase == REMEMBERING) {
    if (continue_remembering(bytes))
      phase = MIXED;
  } else if (phase == IDLE) {
    /* What would be used again before the next marking is not worth giving back. */
    give_memory_back(growth_before_marking + 2 * nursery_size);
  }
}

void count_allocation(size_t bytes) {
  add_to_counter(G1WB_GC_ALLOCATED_BYTES, bytes);
  allocated_since_pause += bytes;
  allocated_while_idle += bytes;
  owed_work += work_per_allocated_byte * (double)bytes;
}

size_t work_off_debt(void) {
  size_t bytes = (size_t)MIN(owed_work, (double)STEP_BYTES);
  owed_work = phase == IDLE || phase == MIXED ? 0 : owed_work - (double)bytes;
  take_step(config.debug & G1WB_GC_STRESS ? STRESS_STEP_BYTES : bytes + 1);
  return owed_work >= 1 ? bytes : 0;
}

void catch_up_with_barriers(void) {
  if (is_marking())
    take_step(0);
  if (g1wb_read_counter(G1WB_BACKLOG))
    refine_cards();
}

static bool is_marking_due(void) {
  return !growth_before_marking || config.debug & G1WB_GC_STRESS ||
         allocated_while_idle / IDLE_TURNOVER > MAX(old_bytes(), LEAST_GROWTH) ||
         (has_postponed_finalizers && allocated_while_idle / POSTPONED_TURNOVER > old_bytes());
}

static bool is_marking_complete(void) {
  g1wb_marking_drain(mark_value, NULL);
  do
    is_marker_idle = continue_marking(must_mark_in_pause ? SIZE_MAX : FINAL_MARKING_BYTES);
  while (is_marker_idle && mark_saved_words(mark_value));
  return is_marker_idle;
}

bool may_end_marking(void) {
  return is_marking() && is_marker_idle;
}

static bool has_marked_all_that_may_be_reachable(void) {
  if (!is_marking_complete())
    return false;
  spare_read_objects();
  return is_marking_complete();
}

static void judge_marking(void) {
  size_t live = live_bytes_in(SNAPSHOT);
  sparing_markings = has_spared ? sparing_markings + 1 : 0;
  if (!has_spared)
    surely_live_bytes = live;
  must_mark_in_pause =
      has_spared && (live < SMALL_HEAP || live > surely_live_bytes / 100 * SPARED_PERCENT ||
                     sparing_markings >= MOST_SPARING_MARKINGS);
  was_marking_fruitless = !must_mark_in_pause && live_before_marking > SMALL_HEAP &&
                          live > live_before_marking / 100 * FRUITLESS_PERCENT;
}

const char *try_to_end_marking(void) {
  if (phase == MARKING && has_marked_all_that_may_be_reachable()) {
    mark_finalizable();
    phase = MARKING_FINALIZABLE;
  }
  if (phase == MARKING_FINALIZABLE && is_marking_complete()) {
    g1wb_marking_stop();
    judge_marking();
    start_sweeping();
    phase = SWEEPING;
    add_to_counter(G1WB_GC_MARKINGS, 1);
  }
  return is_marking() ? "marking goes on" : "marking ends";
}

/* GROWTH is how much has become old since the last pause. */
static void adapt_to(size_t growth) {
  growth_before_marking -= MIN(growth_before_marking, growth);
  double survival = (double)growth / (double)MAX(allocated_since_pause, 1);
  work_per_allocated_byte = WORK_PER_OLD_BYTE * MIN(MAX(survival, 0.02), 1);
  if (config.nursery_size)
    return;
  if (growth > LEAST_NURSERY)
    nursery_size = MAX(nursery_size / 2, LEAST_NURSERY);
  else if (survival > 0.02 && growth < LEAST_NURSERY / 2)
    nursery_size = MIN(2 * nursery_size, MOST_NURSERY);
}

/* It must waste no room: neither holes that copies would fill, nor young regions that are half
   empty, nor the last of the heap. */
static bool may_skip_tracing(void) {
  return untraced_left && !has_candidates() && !has_holes_to_fill() &&
         allocated_since_pause > nursery_bytes() / 4 * 3 && free_bytes() > 4 * nursery_bytes();
}

static const char *evacuate_nursery(void) {
  struct region *const *candidates = NULL;
  size_t count = 0;
  if (phase == MIXED)
    count = take_candidates(MIN(LEAST_NURSERY, free_bytes() / 2), &candidates);
  size_t old_live_bytes = 0;
  for (size_t i = 0; i < count; i++)
    old_live_bytes += candidates[i]->live_bytes;
  uint64_t copied_before = counters[G1WB_GC_COPIED_BYTES];
  evacuate(candidates, count, ORDINARY);
  add_to_counter(count ? G1WB_GC_MIXED_COLLECTIONS : G1WB_GC_YOUNG_COLLECTIONS, 1);

  size_t copied = (size_t)(counters[G1WB_GC_COPIED_BYTES] - copied_before);
  size_t survivors = copied - MIN(copied, old_live_bytes);
  bool is_building = survivors > allocated_since_pause / 100 * BUILDING_PERCENT;
  untraced_left = untraced_in_a_row =
      is_building ? MIN(MAX(2 * untraced_in_a_row, 1), MOST_UNTRACED_NURSERIES) : 0;
  adapt_to(survivors + uncopied_old_bytes);
  return count ? "mixed" : "young";
}

static const char *promote_nursery(void) {
  untraced_left--;
  promote_nursery_in_place();
  add_to_counter(G1WB_GC_YOUNG_COLLECTIONS, 1);
  adapt_to(uncopied_old_bytes);
  return "young, all promoted";
}

const char *collect_young(void) {
  const char *name = may_skip_tracing() ? promote_nursery() : evacuate_nursery();
  uncopied_old_bytes = 0;
  if (phase == MIXED && !has_candidates()) {
    become_idle();
  } else if (phase == IDLE && is_marking_due() && g1wb_marking_start() == 0) {
    live_before_marking = live_bytes_in(OLD);
    take_snapshot();
    save_exposed_words(mark_value);
    phase = MARKING;
    is_marker_idle = false;
    name = must_mark_in_pause ? "young, all of marking" : "young, marking begins";
    if (must_mark_in_pause)
      try_to_end_marking();
  }
  set_budget();
  return name;
}
