/* SPDX-License-Identifier: MIT */
/* Gives up on barriers, and pushes old objects for another scan. */
#include "unseen-writes.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_bool is_distrusted;

bool g1wb_boehm_trusts_barriers(void) {
  return !is_distrusted;
}

/* libgc cannot leave incremental mode, but with these settings each collection is a full one. */
void g1wb_boehm_distrust_barriers(const char *reason, ...) {
  if (atomic_exchange(&is_distrusted, true))
    return;
  if (GC_get_manual_vdb_allowed()) {
    GC_set_full_freq(0);
    GC_set_time_limit(GC_TIME_UNLIMITED);
  }
  char text[512];
  va_list arguments;
  va_start(arguments, reason);
  vsnprintf(text, sizeof text, reason, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "g1wb-boehm: %s, so collections are full ones\n", text);
}

void g1wb_boehm_scan_again(void *begin, size_t size) {
  char *object = GC_base(begin);
  size_t room;
  if (!object || !GC_is_marked(object) || GC_get_kind_and_size(object, &room) == GC_I_PTRFREE)
    return;
  room -= (size_t)((char *)begin - object);
  GC_push_all_eager(begin, (char *)begin + (size < room ? size : room));
}
