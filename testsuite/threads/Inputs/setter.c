/* SPDX-License-Identifier: MIT */
/* One barrier, for a shared object. */
#include <g1wb.h>

typedef void *G1WB_REF ref;

void set(ref *slot, void *value) {
  *slot = value;
}
