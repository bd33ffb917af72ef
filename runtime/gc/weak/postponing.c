/* SPDX-License-Identifier: MIT */
/* Searches a short way from a finalizer's object, and assumes the worst if there is more. */
#include "postponing.h"

#include "gc/trace/edges.h"

enum { MOST_OBJECTS = 32, MOST_BYTES = 4096 };

bool has_postponed_finalizers;

struct search {
  struct worker worker; /* first, so that the search is its visitor's data */
  char *objects[MOST_OBJECTS];
  size_t count, bytes;
  bool may_lead_to_handle;
};

static void add_object(struct search *search, char *object) {
  search->may_lead_to_handle |= read_header(object) & WEAKLY_HELD;
  if (search->may_lead_to_handle || !has_references(object))
    return;
  for (size_t i = 0; i < search->count; i++)
    if (search->objects[i] == object)
      return;
  search->bytes += size_of(object);
  if (search->count == MOST_OBJECTS || search->bytes > MOST_BYTES)
    search->may_lead_to_handle = true;
  else
    search->objects[search->count++] = object;
}

static void add_target(void *search, word *place, bool is_exact) {
  char *target = find_object((void *)*place);
  if (target && (!is_exact || meaning_of(*place) != NUMBER))
    add_object(search, target);
}

static bool may_lead_to_handle(struct watch *watch) {
  struct search search = {.worker = {.visit = add_target, .locals_end = (char *)&search}};
  add_object(&search, watch->object);
  add_target(&search, (word *)&watch->data, false);
  for (size_t i = 0; i < search.count && !search.may_lead_to_handle; i++)
    visit_edges(&search.worker, search.objects[i], search.objects[i],
                end_of_object(search.objects[i]));
  return search.may_lead_to_handle;
}

bool must_wait(struct watch *watch, enum generation generation) {
  unsigned previous = (unsigned)counters[G1WB_GC_MARKINGS];
  if ((generation == OLD && previous && watch->waited_in == previous) || !may_lead_to_handle(watch))
    return false;
  if (generation == OLD)
    watch->waited_in = previous + 1;
  return has_postponed_finalizers = true;
}
