/* SPDX-License-Identifier: MIT */
/* The linker's --wrap sends a GC_INIT here, if its unit was compiled without <g1wb-boehm.h>. */
#include "start.h"

void __real_GC_init(void);

void __wrap_GC_init(void) {
  __real_GC_init();
  g1wb_boehm_start();
}
