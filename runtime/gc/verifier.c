/* SPDX-License-Identifier: MIT */
/* Visits every slot. Right after a pause, one whose store had no barrier still holds an address
   that the pause has freed, so it is found before the program can follow it. */
#include "verifier.h"

#include "objects.h"
#include "roots.h"

#include <stdio.h>

struct place {
  const char *when;
  char *object; /* null for the roots */
};

static void check_slot(void **slot, void *data) {
  const struct place *place = data;
  word value = *(word *)slot;
  size_t offset = offset_in_heap(value);
  if (offset >= heap.size || !is_reference(value, offset))
    return;
  char *target = find_object(heap.begin + offset);
  if (target == heap.begin + offset)
    return;

  char holder[100] = "a root";
  if (place->object)
    snprintf(holder, sizeof holder, "offset %td of the %td-byte object at %p",
             (char *)slot - place->object, end_of_object(place->object) - place->object,
             (void *)place->object);
  die("verify, %s a pause: the slot at %p (%s) holds %p, which %s", place->when, (void *)slot,
      holder, (void *)value,
      target ? "points into an object and not at its start"
             : "was freed or moved; a store had no barrier, or `trace` or `roots` missed a slot");
}

void verify_heap(const char *when) {
  visit_root_slots(check_slot, &(struct place){when, NULL});
  FOR_EACH_REGION (region) {
    if (state_of(region) == YOUNG)
      note_all_starts(region);
    FOR_EACH_OBJECT (object, region)
      if (find_object(object))
        visit_slots(object, check_slot, &(struct place){when, object});
  }
}
