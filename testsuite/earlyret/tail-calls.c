/* SPDX-License-Identifier: MIT */
/* Under earlyret=all an interpreter that dispatches by tail calls needs no stack, and can still be
   stopped. */
// RUN: %each(-O2 -Os) %cc $flag %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && ! %run %t
#include <g1wb.h>

#include <stdbool.h>

enum { STEPS = 3000000, FORCED = -1 };

typedef long operation(long step);
static operation *volatile next[2];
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
  return step > STEPS ? 0 : next[1](step + 1);
}

static long odd(long step) {
  long result = 0;
  switch (step % 2) {
  case 1:
    result = next[0](step + 1);
    break;
  default:
    break;
  }
  return result;
}

G1WB_NO_EARLYRET int main(void) {
  next[0] = even;
  next[1] = odd;
  return even(0) != FORCED || shallowest - deepest > 1024;
}
