/* SPDX-License-Identifier: MIT */
/* Visits every slot. Right after a pause, one whose store had no barrier still holds an address
   that the pause has freed, so it is found before the program can follow it. An ambiguous word may
   be any number, and is not judged. */
#include "verifier.h"

#include "gc/heap/sweeping.h"
#include "gc/threads/mutators.h"
#include "gc/trace/edges.h"

#include <stdio.h>

struct verifier {
  struct worker worker; /* first, so that the verifier is its visitor's data */
  const char *when;
  char *object; /* null for the roots */
};

static void check_edge(void *data, word *slot, bool is_exact) {
  const struct verifier *verifier = data;
  bool is_decoded = verifier->object && layout_number_of(verifier->object) == TRACED;
  if (!(is_exact || is_decoded) || !may_be_reference((void *)*slot) ||
      meaning_of(*slot) != REFERENCE || find_object((void *)*slot))
    return;

  char holder[100] = "a root";
  if (verifier->object)
    snprintf(holder, sizeof holder, "offset %td of the %td-byte object at %p",
             (char *)slot - verifier->object, end_of_object(verifier->object) - verifier->object,
             (void *)verifier->object);
  die("verify, %s a pause: the slot at %p (%s) holds %p, which was freed or moved; a store had no "
      "barrier, or `trace` or `roots` missed a slot",
      verifier->when, (void *)slot, holder, (void *)*slot);
}

static void check_header(const struct region *region, size_t start, const char *when) {
  const char *object = address_of(start);
  if (layout_number_of(object) >= layouts.size / sizeof(struct layout) ||
      (*header_of(object) & LARGE) != (region->head != NULL) ||
      end_granule_of_object(object) > end_granule_of(region) ||
      (!region->head && !small_size_of(object)))
    die("verify, %s a pause: the header of the object at %p was overwritten; the program wrote "
        "through a stale pointer, or past an object's end",
        when, (const void *)object);
}

void verify_heap(const char *when) {
  struct verifier verifier = {{.visit = check_edge, .locals_end = self.position}, when, NULL};
  continue_sweeping(SIZE_MAX);
  for (const struct region *region = heap.nursery; region; region = region->next)
    trim_young(region);
  visit_program_roots(&verifier.worker);
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region) {
      check_header(region, start, when);
      char *object = verifier.object = address_of(start);
      if (layout_numbered(layout_number_of(object))->only != AMBIGUOUS)
        visit_edges(&verifier.worker, object, object, end_of_object(object));
    }
}
