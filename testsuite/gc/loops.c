/* SPDX-License-Identifier: MIT */
/* Loops are vectorised for the collector as they are without it. */
// REQUIRES: x86-64
// RUN: vectorised() { "$@" -O3 -fopt-info-vec-optimized -c %s -o %t.o 2>&1 | grep 'loop vectorized' | cut -d: -f2 | sort -u; }
// RUN: vectorised %plain-cc > %t.lines && count 6 < %t.lines
// RUN: %each(--gc --gc=typed) vectorised g1wb-gcc $flag | diff %t.lines -
#include <stddef.h>

long sum(const long *numbers, size_t count) {
  long total = 0;
  for (size_t i = 0; i < count; i++)
    total += numbers[i];
  return total;
}

void scale(float *restrict to, const float *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = 2 * from[i] + to[i];
}

void add_ints(int *restrict to, const int *left, const int *right, int count) {
  for (int i = 0; i < count; i++)
    to[i] = left[i] + right[i];
}

void add_longs(long *restrict to, const long *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] += from[i];
}

void mask(unsigned char *restrict to, const unsigned char *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] ^= from[i];
}

void fill(void **slots, void *value, size_t count) {
  for (size_t i = 0; i < count; i++)
    slots[i] = value;
}
