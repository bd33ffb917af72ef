/* SPDX-License-Identifier: MIT */
/* g1wb_gc_realloc. An object's bytes beyond the size that was asked for are always zero, so it is
   enough to know how many it has room for. */
#include "gc/collect/steps.h"
#include "gc/inspect/stores.h"
#include "gc/inspect/traps.h"
#include "members.h"

#include <errno.h>
#include <string.h>

/* Under the lock. A large object may use all of its regions. */
static bool resize_in_place(char *object, size_t size) {
  struct region *region = region_at(object);
  size_t total = G1WB_GC_TOTAL_SIZE_(size), before = size_of(object);
  if (size >= heap.size || (region->head ? regions_for(GRANULE + total) != length_of(region) ||
                                               total <= heap.region_size / 2
                                         : total != before))
    return false;
  size_t kept = MIN(size, before - HEADER_SIZE);
  memset(object + kept, 0, total - HEADER_SIZE - kept);
  if (region->head) {
    region->large_size = total;
    set_old_bytes(region, region->old_bytes ? total : 0);
    count_allocation(total - MIN(total, before));
  }
  return true;
}

static unsigned with_stream(unsigned layout) {
  return layout | (layout == BYTES ? BYTES_STREAM : LAST_STREAM) << G1WB_GC_STREAM_SHIFT_;
}

void *g1wb_gc_realloc(void *given, size_t size) {
  if (!given)
    return g1wb_gc_alloc_slowly_(size, with_stream(PLAIN), NULL, 0);
  check_may_call(__func__);
  check_for_trap(given);
  lock_heap();
  char *volatile object = find_object(given); /* on the stack, where it stays in place */
  unsigned layout = object ? layout_number_of(object) : TRACED;
  if (layout_numbered(layout)->like == TRACED || layout == EPHEMERON)
    layout = TRACED;
  size_t capacity = object ? size_of(object) - HEADER_SIZE : 0;
  bool is_done = layout != TRACED && resize_in_place(object, size);
  unlock_heap();
  if (is_done)
    return object;
  if (layout == TRACED) {
    say("g1wb_gc_realloc was given %p, which is %s", given,
        object ? "traced or an ephemeron, and cannot be resized" : "no collected object");
    errno = EINVAL;
    return NULL;
  }
  char *volatile copy = g1wb_gc_alloc_slowly_(size, with_stream(layout), NULL, 0);
  if (copy) {
    memcpy(copy, object, MIN(size, capacity));
    g1wb_post_range(copy, MIN(size, capacity));
    if (heap.sites)
      note_resized_object(object, copy, MIN(size, capacity));
  }
  return object ? copy : NULL;
}
