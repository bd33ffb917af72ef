/* SPDX-License-Identifier: MIT */
/* Scans from libgc's callback for roots, which runs with the world stopped before marking ends. */
#include "unseen-writes.h"

#include "exposed.h"
#include "ranges.h"

#include <dlfcn.h>
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* A static program has no use for them. */
#pragma weak dladdr
#pragma weak dlopen

static atomic_bool is_distrusted;
static GC_push_other_roots_proc push_earlier_roots;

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

static void scan_object_again(void *object, size_t size, void *unused) {
  (void)unused;
  g1wb_boehm_scan_again(object, size);
}

static void push_roots(void) {
  if (is_distrusted) {
    GC_enumerate_reachable_objects_inner(scan_object_again, NULL);
  } else {
    g1wb_boehm_scan_exposed();
    g1wb_boehm_scan_moves();
  }
  if (push_earlier_roots)
    push_earlier_roots();
}

void g1wb_boehm_watch_unseen_writes(void) {
  Dl_info own;
  if (GC_get_manual_vdb_allowed() && dlopen && dladdr && dladdr(&is_distrusted, &own))
    dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); /* libgc will call it */
  g1wb_boehm_prepare_moves();
  push_earlier_roots = GC_get_push_other_roots();
  GC_set_push_other_roots(push_roots);
}
