/* SPDX-License-Identifier: MIT */
/* Visits every slot. Right after a pause, one whose store had no barrier still holds an address
   that the pause has freed, so it is found before the program can follow it. Any other word may be
   a number, and is judged only by stores.h. */
#include "verifier.h"

#include "gc/heap/sweeping.h"
#include "gc/roots/statics.h"
#include "gc/trace/edges.h"
#include "names.h"
#include "probes.h"
#include "stores.h"
#include "traps.h"

#include <errno.h>
#include <stdio.h>

struct verifier {
  struct worker worker; /* first, so that the verifier is its visitor's data */
  const char *when;
  char *object; /* null for the roots */
};

static const char *describe(char *buffer, const char *object) {
  return describe_object(buffer, layout_number_of(object), heap.sites[granule_at(object)]);
}

static void check_edge(void *data, word *slot, bool is_exact) {
  const struct verifier *verifier = data;
  char *object = verifier->object;
  bool is_decoded = object && layout_of(object)->like == TRACED;
  if (!(is_exact || is_decoded) || !may_be_reference((void *)*slot) ||
      meaning_of(*slot) != REFERENCE || find_object((void *)*slot))
    return;

  size_t offset = (uintptr_t)slot - (uintptr_t)object;
  if (object && offset >= size_of(object)) /* `trace` has decoded it into a local */
    offset = 0;
  const char *names = object ? names_of(layout_of(object)) : names_of_variable_at(slot, &offset);
  struct text member = names ? member_in(names, offset) : text_of("");
  struct site store = site_of_store(object, slot, *slot);
  if (!member.length && store.file)
    member = text_of(store.member);
  char holder[DESCRIPTION_SIZE] = "a root";
  if (object)
    describe(holder, object);
  else if (names)
    snprintf(holder, sizeof holder, "`%.*s`", title_in(names).length, names);
  die_at(store.file, store.line,
         "verify, %s a pause: the slot%s%.*s%s at offset %zu of %s holds %p, which was freed or "
         "moved; a store had no "
         "barrier, or `trace` or `roots` missed a slot",
         verifier->when, member.length ? " `" : "", member.length, member.begin,
         member.length ? "`" : "", names ? offset : 0, holder, (void *)*slot);
}

/* The object before is the likely culprit, and its own header has been checked. */
static void check_header(const struct region *region, size_t start,
                         const struct verifier *verifier) {
  const char *object = address_of(start);
  size_t end = end_granule_of_object(object);
  if (layout_number_of(object) < layouts.size / sizeof(struct layout) &&
      (read_header(object) & LARGE) == (region->head != NULL) && end <= end_granule_of(region) &&
      (region->head || (small_size_of(object) && next_start(start + 1, end) == end)))
    return;
  char before[DESCRIPTION_SIZE] = "an object";
  if (verifier->object && end_granule_of_object(verifier->object) == start)
    describe(before, verifier->object);
  die("verify, %s a pause: the header of the object at %p was overwritten; the program wrote "
      "through a stale pointer, or past the end of %s",
      verifier->when, (const void *)object, before);
}

static void check_headers(struct verifier *verifier) {
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region) {
      check_header(region, start, verifier);
      verifier->object = address_of(start);
    }
  verifier->object = NULL;
}

static void check_slots(struct verifier *verifier) {
  visit_program_roots(&verifier->worker);
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region) {
      char *object = verifier->object = address_of(start);
      if (layout_of(object)->only != AMBIGUOUS)
        visit_edges(&verifier->worker, object, object, end_of_object(object));
    }
}

static void verify(const char *when) {
  struct verifier verifier = {{.visit = check_edge, .locals_end = self.position}, when, NULL};
  continue_sweeping(SIZE_MAX);
  for (const struct region *region = heap.nursery; region; region = region->next)
    trim_young(region);
  check_headers(&verifier);
  read_store_logs();
  check_slots(&verifier);
}

void verify_before_pause(void) {
  verify("before");
  review_stores();
}

void verify_after_pause(void) {
  verify("after");
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region)
      if (known_identity_of(address_of(start)))
        note_survivor(address_of(start));
  check_stores();
}

int start_verifying(void) {
  uint32_t *sites = (uint32_t *)reserve(heap.size / GRANULE * sizeof *sites);
  if (!sites || prepare_traps())
    return ENOMEM;
  heap.sites = sites;
  config.debug |= G1WB_GC_POISON;
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    open_store_log(thread);
  g1wb_gc_is_verifying_ = true;
  switch_probes_on(NULL);
  return 0;
}
