/* SPDX-License-Identifier: MIT */
/* A loop keeps its `#pragma GCC unroll`, and its checks. */
// RUN: %each(-O0 -O2) %cc $flag %s -o %t && %run %t
// RUN: %cc -O2 %arg-earlyret=off %s -o %t && ! %run %t
#include <g1wb.h>

enum { FORCED = 42 };
static volatile int steps;

__attribute__((noipa)) static int more(int limit) {
  if (++steps == 3)
    g1wb_force_return_int(g1wb_thread_self(), FORCED);
  return steps < limit;
}

G1WB_EARLYRET static int call_in_the_test(int limit) {
  int sum = 0;
#pragma GCC unroll 4
  while (more(limit))
    sum++;
  return sum;
}

G1WB_EARLYRET static int call_in_the_body(int limit) {
#pragma GCC unroll 4
  do
    more(limit);
  while (steps < limit);
  return 0;
}

G1WB_EARLYRET static int no_call(int limit) {
#pragma GCC ivdep
  do
    steps++;
  while (steps < limit);
  return 0;
}

static int is_stopped(int (*loop)(int), int limit) {
  steps = 0;
  return loop(limit) == FORCED && steps == 3;
}

int main(void) {
  if (!is_stopped(call_in_the_test, 10) || !is_stopped(call_in_the_test, 3) ||
      !is_stopped(call_in_the_body, 10))
    return 1;
  g1wb_force_return_int(g1wb_thread_self(), FORCED);
  return no_call(1000) != FORCED;
}
