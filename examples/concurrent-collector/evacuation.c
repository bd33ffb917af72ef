/* SPDX-License-Identifier: MIT */
/* Copies the live young objects into old regions. The stores here need no barrier: they leave no
   young object to point at, and overwrite no reference to an old one. */
#include "collector.h"

struct moved_object {
  struct gc_header header;
  void *copy;
};

static char *old_free; /* the rest of the old region that is being filled */
static size_t old_free_size;
static struct stack unscanned_copies;

void stop_promoting_into(const struct region *region) {
  if (old_free_size && region_of(old_free) == region)
    old_free_size = 0;
}

static struct gc_header *promote(const struct gc_header *object) {
  if (old_free_size < object->size) {
    old_free = take_region(OLD);
    old_free_size = heap.region_size;
  }
  struct gc_header *copy = memcpy(old_free, object, object->size);
  old_free += copy->size;
  old_free_size -= copy->size;
  add_to_slot_map(heap.slot_map, copy);
  set_mark(copy);
  push(&unscanned_copies, copy);
  return copy;
}

/* Moves the object that a slot refers to, if it is young, and updates the slot. */
static void forward(void **slot, void *unused) {
  (void)unused;
  struct moved_object *object = (struct moved_object *)load_slot(slot);
  if (kind_at(object) != YOUNG)
    return;
  if (object->header.size) {
    object->copy = promote(&object->header);
    object->header.size = 0;
  }
  memcpy(slot, &object->copy, sizeof(void *));
}

void evacuate(void) {
  visit_remembered_slots(forward);
  visit_roots(forward);
  while (unscanned_copies.length) {
    struct gc_header *object = unscanned_copies.items[--unscanned_copies.length];
    for (size_t i = 0; i < object->references; i++)
      forward(&slots_of(object)[i], NULL);
  }
  for (struct region *region = heap.regions; region < heap.regions + heap.region_count; region++)
    if (region->kind == YOUNG)
      free_region(region);
}
