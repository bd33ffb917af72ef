/* SPDX-License-Identifier: MIT */
/* Hooks that set libgc's manual dirty bits. g1wb-boehm.pc forces this file into every unit, so it
   includes nothing of the C library's and declares no name but libgc's and ours. */
#if !defined G1WB_BOEHM_H && !defined __ASSEMBLER__
#define G1WB_BOEHM_H

#include "g1wb/annotations.h"

#pragma GCC system_header

/* These calls go through our library. A declaration would conflict with the `char GC_init();` of a
   configure script, and each of these as a #pragma crashes `gcc -E -fdirectives-only`. */
/* clang-format off */
_Pragma("redefine_extname GC_init g1wb_boehm_init")
_Pragma("redefine_extname GC_register_has_static_roots_callback g1wb_boehm_filter_roots")

#define G1WB_BOEHM_LEAF_ __attribute__((__leaf__, __nothrow__, __noplt__))
#define G1WB_BOEHM_STEP_ __attribute__((__always_inline__)) static __inline__

G1WB_BOEHM_LEAF_ void g1wb_boehm_dirty_(const void *) __asm__("GC_end_stubborn_change");
/* clang-format on */
extern void *g1wb_boehm_least_ __asm__("GC_least_plausible_heap_addr");
extern void *g1wb_boehm_greatest_ __asm__("GC_greatest_plausible_heap_addr");

/* A build's own tool may be linked with libgc alone. That is then not incremental. */
G1WB_BOEHM_LEAF_ __attribute__((__weak__)) void g1wb_boehm_dirty_range(void *, __SIZE_TYPE__);
G1WB_BOEHM_LEAF_ __attribute__((__weak__)) void g1wb_boehm_begin_move(void *, __SIZE_TYPE__);
G1WB_BOEHM_LEAF_ __attribute__((__weak__)) void g1wb_boehm_expose(void *);

/* libgc's marker passes over any other word too. */
G1WB_NO_BARRIER G1WB_BOEHM_STEP_ int g1wb_boehm_may_be_in_heap_(const void *g1wb_word) {
  return (__UINTPTR_TYPE__)g1wb_word >= (__UINTPTR_TYPE__)g1wb_boehm_least_ &&
         (__UINTPTR_TYPE__)g1wb_word < (__UINTPTR_TYPE__)g1wb_boehm_greatest_;
}

G1WB_HOOK(default, after)
G1WB_BOEHM_STEP_ void g1wb_boehm_after_(void *g1wb_slot, void *g1wb_value) {
  if (g1wb_boehm_may_be_in_heap_(g1wb_value)) {
    g1wb_boehm_dirty_(g1wb_slot);
    /* Another thread may collect before the page is dirty; it must still find the value here. */
    __asm__ __volatile__("" : : "r"(g1wb_value));
  }
}

/* The byte may have completed a pointer. */
G1WB_NO_BARRIER G1WB_BOEHM_STEP_ void g1wb_boehm_after_byte_(char *g1wb_byte) {
  typedef void *__attribute__((__may_alias__)) g1wb_word_type;
  g1wb_word_type *g1wb_slot = (g1wb_word_type *)((__UINTPTR_TYPE__)g1wb_byte & -sizeof(void *));
  g1wb_boehm_after_(g1wb_slot, *g1wb_slot);
}

G1WB_HOOK(default, after_range)
G1WB_BOEHM_STEP_ void g1wb_boehm_after_range_(void *g1wb_begin, __SIZE_TYPE__ g1wb_size) {
  if (!g1wb_boehm_may_be_in_heap_(g1wb_begin))
    return;
#if !defined __SANITIZE_ADDRESS__ &&                                                               \
    !defined __SANITIZE_THREAD__ /* they object to the word's other bytes */
  if (__builtin_constant_p(g1wb_size) && g1wb_size && g1wb_size <= sizeof(void *)) {
    g1wb_boehm_after_byte_((char *)g1wb_begin);
    if ((__UINTPTR_TYPE__)g1wb_begin % g1wb_size || g1wb_size & (g1wb_size - 1))
      g1wb_boehm_after_byte_((char *)g1wb_begin + g1wb_size - 1);
    return;
  }
#endif
  if (g1wb_boehm_dirty_range)
    g1wb_boehm_dirty_range(g1wb_begin, g1wb_size);
}

G1WB_HOOK(default, before_move)
G1WB_BOEHM_STEP_ void g1wb_boehm_before_move_(void *g1wb_begin, __SIZE_TYPE__ g1wb_size) {
  if (g1wb_boehm_may_be_in_heap_(g1wb_begin) && g1wb_boehm_begin_move)
    g1wb_boehm_begin_move(g1wb_begin, g1wb_size);
}

G1WB_HOOK(default, exposed)
G1WB_BOEHM_STEP_ void g1wb_boehm_exposed_(void *g1wb_begin, __SIZE_TYPE__ g1wb_size) {
  (void)g1wb_size;
  if (g1wb_boehm_may_be_in_heap_(g1wb_begin) && g1wb_boehm_expose)
    g1wb_boehm_expose(g1wb_begin);
}

#endif
