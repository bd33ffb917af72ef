/* SPDX-License-Identifier: MIT */
/* Tells start.c whether the presence of wrap-init.c means anything. Most linkers take a wrapper
   only if the program calls its function, but lld takes them all. No program calls the obsolete
   function that is wrapped here, so if this file is linked, the linker takes them all. */
#include "start.h"

void __wrap_GC_change_stubborn(const void *object) {
  (void)object;
}
