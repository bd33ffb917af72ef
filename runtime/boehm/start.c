/* SPDX-License-Identifier: MIT */
/* Starts incremental mode, when the program is loaded or else at its GC_INIT, unless some code has
   no barriers. */
#include "start.h"

#include "base/release.h"
#include "census.h"
#include "exposed.h"
#include "ranges.h"
#include "unseen-writes.h"

#include <dlfcn.h>
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#pragma weak g1wb_boehm_init

/* A static program has no use for them. */
#pragma weak dladdr
#pragma weak dlopen

static atomic_bool was_reviewed, may_start;
static GC_push_other_roots_proc push_earlier_roots;

static void scan_object_again(void *object, size_t size, void *unused) {
  (void)unused;
  g1wb_boehm_scan_again(object, size);
}

/* libgc calls this with the world stopped, before marking ends. */
static void push_roots(void) {
  if (!g1wb_boehm_trusts_barriers()) {
    GC_enumerate_reachable_objects_inner(scan_object_again, NULL);
  } else {
    g1wb_boehm_scan_exposed();
    g1wb_boehm_scan_moves();
  }
  if (push_earlier_roots)
    push_earlier_roots();
}

/* Before libgc is incremental. */
static void watch_unseen_writes(void) {
  Dl_info own;
  if (GC_get_manual_vdb_allowed() && dlopen && dladdr && dladdr(&may_start, &own))
    dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); /* libgc will call it */
  g1wb_boehm_prepare_moves();
  push_earlier_roots = GC_get_push_other_roots();
  GC_set_push_other_roots(push_roots);
}

static struct sigaction fault_action(void) {
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  return action;
}

/* Whichever way this fails, libgc is left in a mode that needs no barrier. */
void g1wb_boehm_start(void) {
  if (!was_reviewed) /* a constructor has come before ours */
    g1wb_boehm_review();
  if (!atomic_exchange(&may_start, false) || !g1wb_boehm_trusts_barriers())
    return;
  struct sigaction before = fault_action();
  GC_enable_incremental();
  if (!GC_is_incremental_mode())
    fputs("g1wb-boehm: libgc refused incremental mode; collections will be full ones\n", stderr);
  else if (fault_action().sa_sigaction != before.sa_sigaction)
    fputs("g1wb-boehm: this libgc has no manual dirty bits, and uses mprotect\n", stderr);
}

void g1wb_boehm_review(void) {
  bool is_first = !atomic_exchange(&was_reviewed, true);
  if (is_first)
    g1wb_refuse_other_releases();
  if (GC_is_incremental_mode() && !GC_get_manual_vdb_allowed()) {
    if (is_first)
      fputs("g1wb-boehm: libgc was already incremental, and finds dirty pages itself\n", stderr);
    return;
  }
  g1wb_boehm_take_census();
  if (!is_first || !(g1wb_boehm_trusts_barriers() || GC_get_manual_vdb_allowed()))
    return;
  watch_unseen_writes();
  if (GC_get_manual_vdb_allowed()) /* another copy has done the rest */
    return;
  g1wb_boehm_watch_libraries();
  g1wb_boehm_shorten_pauses();
  GC_set_manual_vdb_allowed(1);
  /* In this mode libgc does not collect before it gives up on a heap that cannot grow. The second
     collection finds what finalizers have freed. */
  if (!GC_get_max_retries())
    GC_set_max_retries(2);
  may_start = true;
}

/* A program may configure libgc before its GC_INIT, as by GC_set_all_interior_pointers(0). So this
   starts libgc only if no GC_INIT is known to come. */
__attribute__((constructor(101))) static void at_load(void) {
  g1wb_boehm_review();
  if (!g1wb_boehm_init)
    g1wb_boehm_start();
}

__attribute__((destructor(101))) static void tell_if_never_started(void) {
  if (may_start && g1wb_boehm_trusts_barriers() && GC_is_init_called() && !GC_is_incremental_mode())
    fputs("g1wb-boehm: GC_INIT was never reached, so collections were full ones\n", stderr);
}
