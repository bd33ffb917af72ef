/* SPDX-License-Identifier: MIT */
/* <g1wb-boehm.h> renames GC_init to this. A linker takes this file only if some unit calls it, so
   its presence tells start.c that a GC_INIT will come. */
#include "start.h"

#include <gc/gc.h>

void g1wb_boehm_init(void) {
  GC_init();
  g1wb_boehm_start();
}
