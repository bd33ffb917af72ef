/* SPDX-License-Identifier: MIT */
/* Scans the stacks conservatively, and visits the other roots exactly. */
#include "roots.h"

#include "mutators.h"
#include "objects.h"

static void visit_address(const char *address, void (*visit)(char *object)) {
  char *object = find_object(address);
  if (object)
    visit(object);
  /* Where a header begins, or nothing does, may be one past the end of the object before. */
  if ((!object || address == object - HEADER_SIZE) && (object = find_object(address - 1)))
    visit(object);
}

/* Much of a stack is uninitialised, or is being written by a thread in g1wb_gc_blocking. */
__attribute__((no_sanitize("address", "thread"))) static word read_stack(const word *place) {
  return *(const volatile word *)place;
}

void visit_stack_objects(void (*visit)(char *object)) {
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    for (word *place = (word *)thread->stack_top; place < (word *)thread->stack_high; place++) {
      size_t offset = offset_in_heap(read_stack(place));
      if (offset <= heap.size)
        visit_address(heap.begin + offset, visit);
    }
}

void visit_pinned_objects(const struct region *region, void (*visit)(char *object)) {
  for (const struct watch *pin = region->pins; pin; pin = pin->next)
    visit(pin->object);
}

static void visit_due(const struct mutator *thread, g1wb_gc_visitor *visit, void *data) {
  for (struct watch *watch = thread->due; watch; watch = watch->next)
    visit(&watch->object, data);
}

void visit_due_slots(g1wb_gc_visitor *visit, void *data) {
  visit_due(&self, visit, data);
}

void visit_root_slots(g1wb_gc_visitor *visit, void *data) {
  if (config.roots)
    config.roots(visit, data);
  g1wb_visit_roots(visit, data);
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    visit_due(thread, visit, data);
}
