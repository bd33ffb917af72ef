/* SPDX-License-Identifier: MIT */
/* earlyret STEPS: a call-heavy interpreter loop; prints its nanoseconds. Two small functions let a
   trace count one check. */
#include <g1wb.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define OPAQUE __attribute__((noipa))

struct machine {
  uintptr_t stack[8], *top;
};

OPAQUE static void push(struct machine *m, uintptr_t operand) {
  *++m->top = operand;
}

OPAQUE static void add(struct machine *m, uintptr_t operand) {
  m->top--;
  *m->top += m->top[1] + operand;
}

OPAQUE static void multiply(struct machine *m, uintptr_t operand) {
  m->top--;
  *m->top *= m->top[1] | operand;
}

OPAQUE static void mix(struct machine *m, uintptr_t operand) {
  *m->top ^= *m->top >> operand;
}

static const struct instruction {
  void (*handler)(struct machine *, uintptr_t);
  uintptr_t operand;
} code[] = {{push, 3}, {add, 1},      {push, 7}, {push, 2},
            {add, 0},  {multiply, 1}, {mix, 5},  {mix, 11}};

G1WB_EARLYRET OPAQUE static uintptr_t interpret(struct machine *m, size_t steps) {
  for (size_t step = 0; step < steps; step++)
    code[step % 8].handler(m, code[step % 8].operand);
  return *m->top;
}

OPAQUE static void nothing(void) {}

G1WB_EARLYRET OPAQUE static int one_check(void) {
  nothing();
  return 1;
}

G1WB_EARLYRET OPAQUE static int two_checks(void) {
  nothing();
  nothing();
  return 2;
}

int main(int argc, char **argv) {
  size_t steps = argc > 1 ? strtoul(argv[1], NULL, 10) / 8 * 8 : 0;
  struct machine machine = {.top = machine.stack};
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  uintptr_t result = interpret(&machine, steps);
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%lld\n", (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec);

  uintptr_t expected = 0;
  for (size_t round = 0; round < steps / 8; round++) {
    expected = (expected + 4) * 9;
    expected ^= expected >> 5;
    expected ^= expected >> 11;
  }
  return result == expected && one_check() + two_checks() == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
