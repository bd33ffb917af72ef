/* SPDX-License-Identifier: MIT */
#include "start.h"

#include <gc/gc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#pragma weak __wrap_GC_init

/* libgc keeps a dirty bit for each heap block, and its blocks are never smaller than this. */
enum { BLOCK_SIZE = 4096 };

void g1wb_boehm_dirty_range(void *begin, size_t size) {
  uintptr_t end = (uintptr_t)begin + size;
  for (uintptr_t byte = (uintptr_t)begin; byte < end; byte = (byte | (BLOCK_SIZE - 1)) + 1)
    GC_end_stubborn_change((void *)byte);
}

static struct sigaction fault_action(void) {
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  return action;
}

/* Whichever way this fails, libgc is left in a mode that needs no barrier. */
void g1wb_boehm_start(void) {
  static atomic_flag started = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&started))
    return;
  struct sigaction before = fault_action();
  GC_enable_incremental();
  if (!GC_is_incremental_mode())
    fputs("g1wb-boehm: libgc refused incremental mode; collections will be full ones\n", stderr);
  else if (fault_action().sa_sigaction != before.sa_sigaction)
    fputs("g1wb-boehm: this libgc has no manual dirty bits, and uses mprotect\n", stderr);
}

/* A program may configure libgc before its GC_INIT, so the start waits for that if it will come. */
__attribute__((constructor(101))) static void allow_manual_dirty_bits(void) {
  if (GC_is_incremental_mode() && !GC_get_manual_vdb_allowed()) {
    fputs("g1wb-boehm: libgc was already incremental, and finds dirty pages itself\n", stderr);
    return;
  }
  GC_set_manual_vdb_allowed(1);
  if (!__wrap_GC_init)
    g1wb_boehm_start();
}
