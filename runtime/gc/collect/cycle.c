/* SPDX-License-Identifier: MIT */
/* Moves from phase to phase. */
#include "cycle.h"

#include "gc/threads/stopping.h"
#include "marking.h"
#include "young.h"

/* A mixed collection copies about this much. */
enum { CANDIDATE_BYTES = 1 << 20 };

void reset_cycle(void) {
  phase = IDLE;
  give_tables_back();
  plan_next_marking(heap.old_bytes);
  reset_nursery();
}

void abandon_cycle(void) {
  if (phase == MARKING)
    abandon_marking();
  phase = IDLE;
  may_end_marking = false;
}

void prepare_for_program(void) {
  search_from_the_bottom(tolerated_use());
  must_seal_holes = !will_trace_nursery() && !(config.debug & G1WB_GC_VERIFY);
  watch_values(phase == MARKING ? ALL_VALUES : will_trace_nursery() ? YOUNG_VALUES : NO_VALUES);
}

/* Where nurseries all survive, new objects fill the holes soon enough. */
static void begin_marking(void) {
  start_marking(may_move() && will_trace_nursery() ? MIN(CANDIDATE_BYTES, free_bytes() / 2) : 0);
  phase = MARKING;
  begin_pacing();
}

/* These two return the pause's name, which is null for a mixed one. */
static const char *end_marking(size_t bytes) {
  if (!try_to_end_marking(bytes)) {
    hurry_marking();
    return "young, marking goes on";
  }
  phase = SWEEPING;
  leave_sweeping_to_helpers(true);
  add_to_counter(G1WB_GC_MARKINGS, 1);
  plan_next_marking(marking.tally.reached_bytes);
  if (!may_move())
    drop_candidates();
  return collect_candidates() ? NULL : "young, marking ends";
}

static const char *go_on_marking(const char *name, size_t rewritten) {
  add_pending_cards();
  if (may_end_marking)
    return end_marking(bytes_for_final_marking(rewritten));
  review_pace();
  if (is_stressed())
    continue_marking(bytes_for_final_marking(rewritten));
  return name;
}

const char *collect_nursery(size_t extra_bytes, size_t bytes_in_hand) {
  if (has_filtered_barriers())
    abandon_cycle();
  make_up_for_barriers();
  /* These are written anew before every pause, so marking could never catch up with them. */
  size_t rewritten = ((extra_bytes + bytes_in_hand + born_old_bytes()) >> card_shift) * card_cost();
  size_t promoted;
  const char *name = collect_young_objects(phase == MARKING ? PENDING : CLEAN,
                                           phase == MARKING || is_marking_due(), &promoted);
  count_promotion(promoted);
  leave_sweeping_to_helpers(false);
  if (phase == MARKING) {
    name = go_on_marking(name, rewritten);
  } else if (is_marking_due() && !heap.nursery) {
    begin_marking();
    /* Where barriers pass over some stores, marking cannot wait for the next pause. */
    name = has_filtered_barriers() ? end_marking(SIZE_MAX) : "young, marking begins";
  }
  marking.is_shared = may_share_walks() && (running_count > 1 || spare_helpers());
  may_end_marking = phase == MARKING && !has_work(&marking);
  add_to_counter(name ? G1WB_GC_YOUNG_COLLECTIONS : G1WB_GC_MIXED_COLLECTIONS, 1);
  plan_nursery(extra_bytes + bytes_in_hand / 8, phase == MARKING ? 0 : growth_before_marking);
  return name ? name : "mixed";
}
