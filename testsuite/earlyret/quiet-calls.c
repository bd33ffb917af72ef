/* SPDX-License-Identifier: MIT */
/* earlyret=all has no check after a call that returns at once, and keeps one after each near miss.
 */
// RUN: %each(-O0 -O2) %cc $flag %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && ! %run %t
#include <g1wb.h>

#include <stdio.h>
#include <stdlib.h>

enum { FORCED = 42 };
static volatile int calls = 3;

static inline int twice(int n) {
  if (n < 0)
    abort();
  return 2 * n;
}

static inline int accessor(int n) {
  return twice(n) + 1;
}

G1WB_NO_EARLYRET static inline int with_a_loop(int n) {
  while (n < calls)
    n++;
  return n;
}

G1WB_NO_EARLYRET static inline int with_recursion(int n) {
  return n ? with_recursion(n - 1) + 1 : 0;
}

G1WB_NO_EARLYRET static inline int with_a_library_call(int n) {
  return fflush(stdout) + n;
}

static int not_inline(int n) {
  return n;
}

static inline int wrapper(int n) {
  return fflush(n ? stderr : stdout);
}

#define CALLER(name, attribute, call)                                                              \
  attribute static int name(void) {                                                                \
    return (call)*calls - 100;                                                                     \
  }
CALLER(after_an_accessor, , accessor(1))
CALLER(after_an_accessor_if_annotated, G1WB_EARLYRET, accessor(1))
CALLER(after_a_loop, , with_a_loop(1))
CALLER(after_recursion, , with_recursion(2))
CALLER(after_a_library_call, , with_a_library_call(1))
CALLER(after_a_plain_function, , not_inline(1))
CALLER(after_a_wrapper, , wrapper(0))

G1WB_NO_EARLYRET static int is_forced(int (*function)(void)) {
  g1wb_force_return_int(g1wb_thread_self(), FORCED);
  int result = function();
  g1wb_earlyret_cancel(g1wb_thread_self());
  return result == FORCED;
}

G1WB_NO_EARLYRET int main(void) {
  return !is_forced(after_an_accessor) && is_forced(after_an_accessor_if_annotated) &&
                 is_forced(after_a_loop) && is_forced(after_recursion) &&
                 is_forced(after_a_library_call) && is_forced(after_a_plain_function) &&
                 is_forced(after_a_wrapper)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}
