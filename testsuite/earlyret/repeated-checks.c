/* SPDX-License-Identifier: MIT */
/* Under earlyret=all, a check that inlining puts right after another is removed. Each near miss
   keeps it. */
// RUN: checks() { %cc -O2 -fno-pie %arg-earlyret=all -DBETWEEN="$1" -c %s -o %t.o -fdump-tree-optimized=stdout | grep -c g1wb_earlyret_claim; }
// RUN: test "$(checks '')" = 1
// RUN: test "$(checks 'other_work()')" = 2
// RUN: test "$(checks 'flag = 1')" = 2
// RUN: test "$(checks 'while (n % 7) n = n * 5 + 1')" -ge 2
// RUN: %cc -O2 %arg-earlyret=all -DRUNS %s -o %t && %run %t
#include <g1wb.h>

#ifndef BETWEEN
#define BETWEEN
#endif

#ifndef RUNS
int work(void);
void other_work(void);
extern volatile int flag;

static int with_a_check(void) {
  return work() + 1;
}

G1WB_NO_EARLYRET static unsigned with_none(unsigned n) {
  BETWEEN;
  return n;
}

unsigned caller(void) {
  return with_none(with_a_check()) + 1;
}
#else
enum { FORCED = 42 };

G1WB_NO_EARLYRET static void ask(const int *value) {
  g1wb_force_return_int(g1wb_thread_self(), *value);
}

/* Its own check comes before its handler asks. */
static int asks_as_it_returns(void) {
  __attribute__((cleanup(ask))) const int value = FORCED;
  return (g1wb_thread_self() != 0) + value;
}

static int caller(void) {
  return asks_as_it_returns() + 1;
}

G1WB_NO_EARLYRET int main(void) {
  return caller() != FORCED;
}
#endif
