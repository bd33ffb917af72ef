/* SPDX-License-Identifier: MIT */
/* It compiles only with the flags for plain C. */
#include <g1wb/gc.h>

int main(void) {
  return !g1wb_gc_malloc(1);
}
