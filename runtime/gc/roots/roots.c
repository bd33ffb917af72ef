/* SPDX-License-Identifier: MIT */
/* Goes through the kinds of root. */
#include "roots.h"

#include "gc/threads/parcels.h"
#include "gc/trace/edges.h"
#include "gc/weak/settling.h"
#include "kept.h"
#include "scanning.h"
#include "stacks.h"
#include "statics.h"

static void reach_forced_value(void **slot, void *worker) {
  reach_value(worker, (word)*slot);
}

/* A variable that `roots` visits stays exact, so it is null while all are scanned as ambiguous. */
static void reach_variables(struct worker *worker) {
  size_t before = worker->outer_slots.size;
  visit_program_roots(worker);
  struct array visited = {worker->outer_slots.items + before, worker->outer_slots.size - before, 0};
  FOR_EACH_ITEM (struct outer_slot, slot, &visited)
    *slot->place = 0;
  reach_statics(worker); /* with `roots`, it notes no more slots */
  FOR_EACH_ITEM (struct outer_slot, slot, &visited)
    *slot->place = slot->value;
}

void reach_roots(struct worker *worker) {
  root_bytes = 0;
  worker->origin = "a stack or a register";
  reach_stacks(worker);
  worker->origin = "a variable, or what `roots` visits";
  reach_variables(worker);
  worker->origin = "g1wb_gc_add_roots, or the C library";
  reach_kept(worker);
  worker->origin = "a thread's argument or result";
  g1wb_visit_roots(reach_forced_value, worker);
  for (const struct parcel *parcel = parcels; parcel; parcel = parcel->next)
    reach_value(worker, (word)parcel->value);
  worker->origin = "g1wb_gc_pin";
  for (const struct watch *pin = watches[PIN][worker->generation]; pin; pin = pin->next)
    reach_value(worker, (word)pin->object);
  if (!worker->observe)
    reach_data_of_finalizers(worker, worker->generation);
}

static void reach_finalizers(struct worker *worker, struct watch *first) {
  for (struct watch *watch = first; watch; watch = watch->next)
    reach_finalizer(worker, watch);
}

void reach_due_objects(struct worker *worker) {
  worker->origin = "a finalizer that is still to run";
  reach_finalizers(worker, ready_finalizers);
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    reach_finalizers(worker, thread->due);
}
