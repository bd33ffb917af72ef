/* SPDX-License-Identifier: MIT */
/* <g1wb-boehm.h> gives GC_init this name, so every linker takes this file only if a unit calls it.
 */
#include "start.h"

#include <gc/gc.h>

void g1wb_boehm_init(void) {
  GC_init();
  g1wb_boehm_start();
}
