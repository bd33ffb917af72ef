/* SPDX-License-Identifier: MIT */
/* Under earlyret=all an interpreter that dispatches by tail calls needs no stack, and can still be
   stopped. */
// RUN: %each(-O2 -Os) %cc $flag -Wno-unused-function %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && ! %run %t
#include <g1wb.h>

#include <stdbool.h>
#include <stdlib.h>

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

enum { TRACING = 0 };
static bool is_odd(long number);
static void *G1WB_REF references[2];

static int compare(const void *left, const void *right) {
  return left != right;
}

__attribute__((noipa)) static bool is_even(long number) {
  if (number == 1)
    qsort(references, (size_t)number, sizeof *references, compare);
  return number == 0 || is_odd(number - 1);
}

__attribute__((noipa)) static bool is_odd(long number) {
  bool result = number != 0 && is_even(number - 1);
  if (TRACING)
    abort();
  return result;
}

G1WB_NO_EARLYRET int main(void) {
#ifndef __OPTIMIZE_SIZE__ /* there GCC makes no tail call of these anyway */
  if (!is_even(STEPS))
    return 1;
#endif
  return even(0) != FORCED || shallowest - deepest > 1024;
}
