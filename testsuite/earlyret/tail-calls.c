/* SPDX-License-Identifier: MIT */
/* Under earlyret=all an interpreter that dispatches by tail calls needs no stack, and can still be
   stopped. */
// RUN: %each(-O2 -Os) %cc $flag %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && ! %run %t
#include <g1wb.h>

#include <stdbool.h>

enum { STEPS = 3000000, FORCED = -1 };

/* Direct calls, since GCC makes no tail call through a pointer on SPARC. */
__attribute__((noipa)) static long even(long step), odd(long step);
static char *shallowest, *deepest;

__attribute__((noipa)) G1WB_NO_EARLYRET static void observe(long step) {
  deepest = __builtin_frame_address(0);
  if (step < 3)
    shallowest = deepest;
  if (step == STEPS)
    g1wb_force_return_int(g1wb_thread_self(), FORCED);
}

static long even(long step) {
  observe(step);
  return step > STEPS ? 0 : odd(step + 1);
}

static long odd(long step) {
  long result = 0;
  switch (step % 2) {
  case 1:
    result = even(step + 1);
    break;
  default:
    break;
  }
  return result;
}

G1WB_NO_EARLYRET int main(void) {
  return even(0) != FORCED || shallowest - deepest > 1024;
}
