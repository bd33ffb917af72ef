/* SPDX-License-Identifier: MIT */
/* Searches a short way from a finalizer's object, and assumes the worst if there is more. */
#include "postponing.h"

enum { MOST_OBJECTS = 32, MOST_BYTES = 4096 };

bool has_postponed_finalizers;

struct search {
  char *objects[MOST_OBJECTS];
  size_t count, bytes;
  bool may_lead_to_handle;
};

static void add_object(struct search *search, char *object) {
  search->may_lead_to_handle |= *header_of(object) & WEAKLY_HELD;
  if (search->may_lead_to_handle || kind_of(object) == BYTES)
    return;
  for (size_t i = 0; i < search->count; i++)
    if (search->objects[i] == object)
      return;
  search->bytes += size_in(*header_of(object));
  if (search->count == MOST_OBJECTS || search->bytes > MOST_BYTES)
    search->may_lead_to_handle = true;
  else
    search->objects[search->count++] = object;
}

static void add_target(void **slot, void *search) {
  word value = *(word *)slot;
  size_t offset = offset_in_heap(value);
  if (offset < heap.size && is_reference(value, offset) &&
      find_object(heap.begin + offset) == heap.begin + offset)
    add_object(search, heap.begin + offset);
}

static bool may_lead_to_handle(char *object) {
  struct search search = {0};
  add_object(&search, object);
  for (size_t i = 0; i < search.count && !search.may_lead_to_handle; i++)
    visit_slots(search.objects[i], add_target, &search);
  return search.may_lead_to_handle;
}

void postpone_finalizers(struct watch *first, const struct watch *end) {
  for (struct watch *watch = first, *next; weak_handle_count && watch != end; watch = next) {
    next = watch->next;
    if (may_lead_to_handle(watch->object)) {
      remove_watch(watch);
      add_watch(&region_at(watch->object)->finalizers, watch);
      has_postponed_finalizers = true;
    }
  }
}
