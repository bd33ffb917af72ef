/* SPDX-License-Identifier: MIT */
/* Marks the whole heap in one walk, which notes every slot, and then slides the objects down. */
#include "full.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/roots.h"
#include "gc/roots/scanning.h"
#include "gc/roots/stacks.h"
#include "gc/trace/moves.h"
#include "gc/weak/settling.h"
#include "young.h"

/* A region is sparse if less of it is live. */
enum { SPARSE_PERCENT = 85 };

static struct walk walk;

/* A copy that was interrupted may have left half of a reference in it. */
static void pin_contents(char *object, void *worker) {
  reach_words(worker, object, end_of_object(object));
}

/* A plain program that has no other objects is spared the tables for moving. */
static bool has_movable_objects(void) {
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region)
      if (layout_of(address_of(start))->like != PLAIN)
        return true;
  return false;
}

static void mark_all(void) {
  begin_walk(&walk, OLD);
  struct worker *worker = join_walk(&walk);
  worker->locals_end = self.position;
  reach_roots(worker);
  reach_due_objects(worker);
  visit_objects_in_hand(pin_contents, worker);
  finish_walk(worker, NO_LIMIT);
  settle_unreachable(worker, &self.due, true);
  finish_walk(worker, NO_LIMIT);
  settle_survivors(worker);
  release_worker(worker);
}

/* The nursery's sweep counts each region anew, and frees those that are left empty. */
static void pack(bool is_full) {
  FOR_EACH_REGION (region)
    if (!is_full && (region->head || region->old_bytes >= heap.region_size / 100 * SPARSE_PERCENT))
      cancel_moves(region);
  slide();
  FOR_EACH_REGION (region)
    note_young(region);
  sweep_nursery();
}

void collect_fully(bool is_full) {
  continue_sweeping(SIZE_MAX);
  promote_all(CLEAN);
  bool may_move = has_movable_objects();
  FOR_EACH_REGION (region)
    if (may_move && !region->is_held && (is_full || !region->head))
      allow_moves(region, OLD);
  mark_all();
  start_sweeping();
  continue_sweeping(SIZE_MAX);
  if (may_move)
    pack(is_full);
  FOR_EACH_REGION (region)
    set_cards(region, CLEAN);
  add_to_counter(G1WB_GC_FULL_COLLECTIONS, 1);
}
