/* SPDX-License-Identifier: MIT */
/* An endless chain of tail calls takes a request, though no unit sees that its callee is inline. */
// RUN: %cc -O2 %arg-earlyret=all -DSELF=ping -DOTHER=pong -c %s -o %t.ping.o
// RUN: %cc -O2 %arg-earlyret=all -DSELF=pong -DOTHER=ping -c %s -o %t.pong.o
// RUN: %cc -O2 %s %t.ping.o %t.pong.o -o %t && %run %t
#include <g1wb.h>

int ping(int steps), pong(int steps);

#ifdef SELF
extern inline int SELF(int steps) {
  return steps ? OTHER(steps - 1) : 0;
}
#else
int main(void) {
  g1wb_force_return_int(g1wb_thread_self(), 42);
  return ping(100) != 42;
}
#endif
