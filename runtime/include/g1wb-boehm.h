/* SPDX-License-Identifier: MIT */
/* Hooks that set libgc's manual dirty bits. g1wb-boehm.pc forces this file into every unit, so it
   includes nothing of the C library's and declares no name but libgc's and ours. */
#if !defined G1WB_BOEHM_H && !defined __ASSEMBLER__
#define G1WB_BOEHM_H

#include "g1wb/annotations.h"

#pragma GCC system_header

/* Tells the library that this unit calls GC_INIT, if it does. A declaration would conflict with
   the `char GC_init();` of a configure script, and this as a #pragma crashes `gcc -E
   -fdirectives-only`. */
_Pragma("redefine_extname GC_init g1wb_boehm_init")

#define G1WB_BOEHM_LEAF_ __attribute__((__leaf__, __nothrow__, __noplt__))
    G1WB_BOEHM_LEAF_ void g1wb_boehm_dirty_(const void *) __asm__("GC_end_stubborn_change");

G1WB_HOOK(default, after)
static __inline__ void g1wb_boehm_after_(void *g1wb_slot, void *g1wb_value) {
  if (g1wb_value) {
    g1wb_boehm_dirty_(g1wb_slot);
    /* Another thread may collect before the page is dirty; it must still find the value here. */
    __asm__ __volatile__("" : : "r"(g1wb_value));
  }
}

G1WB_HOOK(default, after_range) G1WB_BOEHM_LEAF_ void g1wb_boehm_dirty_range(void *, __SIZE_TYPE__);

#endif
