/* SPDX-License-Identifier: MIT */
#include "start.h"

void __real_GC_init(void);

void __wrap_GC_init(void) {
  __real_GC_init();
  g1wb_boehm_start();
}
