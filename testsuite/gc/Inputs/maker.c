/* SPDX-License-Identifier: MIT */
/* An interface that shows no reference, as those for embedding do. */
#include <g1wb/gc.h>

long *new_number(long value) {
  long *number = g1wb_gc_alloc_bytes(sizeof *number);
  *number = value;
  return number;
}
