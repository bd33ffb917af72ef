/* SPDX-License-Identifier: MIT */
/* A request waits while a hook runs, so the bookkeeping after a store is never cut short. */
// RUN: %each(-O0 -O2) %cc $flag %arg-barrier=hook %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %arg-barrier=hook -DFORCIBLE=G1WB_EARLYRET %s -o %t && %run %t
// RUN: %cc -O2 %arg-barrier=none %arg-earlyret=all %s -o %t && { %run %t; test $? = 1; }
#include <g1wb.h>

#include <setjmp.h>
#include <stdbool.h>

#ifndef FORCIBLE
#define FORCIBLE
#endif

typedef void *G1WB_REF ref;

static jmp_buf way_out;
static bool remembered, finished, raises;
static ref slot;

G1WB_NO_EARLYRET __attribute__((noipa)) static void request(void) {
  if (raises)
    longjmp(way_out, 1);
  g1wb_force_return_void(g1wb_thread_self());
}

FORCIBLE static void remember(void) {
  request();
  remembered = true;
}

G1WB_HOOK(default, after) static void after(void *address, void *value) {
  (void)address, (void)value;
  remember();
}

G1WB_NO_EARLYRET __attribute__((noipa)) static void nothing(void) {}

FORCIBLE static void store(void) {
  slot = &slot;
  nothing();
  finished = true;
}

/* The hook never gets to let go of its hold. */
FORCIBLE static void recover(void) {
  raises = true;
  if (!setjmp(way_out))
    slot = &slot;
  raises = false;
  request();
  finished = true;
}

G1WB_NO_EARLYRET int main(void) {
  store();
  recover();
  return !remembered || finished;
}
