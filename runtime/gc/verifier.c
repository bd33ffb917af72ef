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

/* Comes first, since a search by a wrong size might never end. */
static void check_headers(const struct region *region, const char *when) {
  char *header = next_start(region, begin_of(region));
  for (; header < end_of(region); header = next_start(region, header + ALIGNMENT)) {
    size_t size = size_in(*(word *)header);
    if (size > (size_t)(heap.begin + heap.size - header))
      die("verify, %s a pause: the header of the object at %p was overwritten; the program wrote "
          "through a stale pointer, or past an object's end",
          when, (void *)(header + HEADER_SIZE));
    if (state_of(region) == YOUNG && header + size < region->top && *(word *)(header + size))
      note_start(header + size);
  }
}

void verify_heap(const char *when) {
  FOR_EACH_REGION (region)
    check_headers(region, when);
  visit_root_slots(check_slot, &(struct place){when, NULL});
  FOR_EACH_REGION (region) {
    if (state_of(region) == YOUNG)
      note_all_starts(region);
    FOR_EACH_OBJECT (object, region)
      if (find_object(object))
        visit_slots(object, check_slot, &(struct place){when, object});
  }
}
