/* SPDX-License-Identifier: MIT */
/* This wraps an obsolete function that does nothing. If it is linked although nothing calls that,
   as by lld, the presence of a wrapper says nothing about the program. */
#include "start.h"

void __wrap_GC_change_stubborn(const void *object) {
  (void)object;
}
