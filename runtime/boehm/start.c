/* SPDX-License-Identifier: MIT */
/* Starts incremental mode, when the program is loaded or else at its GC_INIT, and says if that
   fails. */
#include "start.h"

#include <gc/gc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#pragma weak g1wb_boehm_init
#pragma weak __wrap_GC_init
#pragma weak __wrap_GC_change_stubborn

static atomic_bool started;

void g1wb_boehm_dirty_range(void *begin, size_t size) {
  uintptr_t end = (uintptr_t)begin + size;
  for (uintptr_t byte = (uintptr_t)begin; byte < end; byte = (byte | (G1WB_BOEHM_BLOCK - 1)) + 1)
    GC_end_stubborn_change((void *)byte);
}

static struct sigaction fault_action(void) {
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  return action;
}

/* Whichever way this fails, libgc is left in a mode that needs no barrier. */
void g1wb_boehm_start(void) {
  if (atomic_exchange(&started, true))
    return;
  struct sigaction before = fault_action();
  GC_enable_incremental();
  if (!GC_is_incremental_mode())
    fputs("g1wb-boehm: libgc refused incremental mode; collections will be full ones\n", stderr);
  else if (fault_action().sa_sigaction != before.sa_sigaction)
    fputs("g1wb-boehm: this libgc has no manual dirty bits, and uses mprotect\n", stderr);
}

/* A program may configure libgc before its GC_INIT, as by GC_set_all_interior_pointers(0). So this
   starts libgc only if no GC_INIT is known to come. */
__attribute__((constructor(101))) static void allow_manual_dirty_bits(void) {
  if (GC_is_incremental_mode() && !GC_get_manual_vdb_allowed()) {
    fputs("g1wb-boehm: libgc was already incremental, and finds dirty pages itself\n", stderr);
    return;
  }
  if (!GC_get_manual_vdb_allowed()) /* else this is a later shared object, perhaps after `main` */
    g1wb_boehm_shorten_pauses();
  GC_set_manual_vdb_allowed(1);
  if (!g1wb_boehm_init && (!__wrap_GC_init || __wrap_GC_change_stubborn))
    g1wb_boehm_start();
}

__attribute__((destructor(101))) static void tell_if_never_started(void) {
  if (!started && GC_is_init_called() && !GC_is_incremental_mode())
    fputs("g1wb-boehm: GC_INIT was never reached, so collections were full ones\n", stderr);
}
