/* SPDX-License-Identifier: MIT */
/* The SPARC state that compiled C never keeps across a store, but assembly may. The stub is called
   as emitted code calls it. NOLINT-FILE: SPARC assembly. */
// REQUIRES: cunit, sparc
// RUN: %execute -O2 -mcpu=ultrasparc -Wl,--wrap=g1_wb_post
#include "harness.h"

extern void *const g1_wb_post_stub;
static volatile int slow_calls;

void __wrap_g1_wb_post(void) {
  slow_calls++;
  __asm__ volatile(
      "wr %%g0, 0, %%y\n wr %%g0, 0, %%gsr\n fzero %%f62\n fcmpd %%fcc1, %%f62, %%f62\n"
      "clr %%g4\n clr %%i3\n flushw"
      :
      :
      : "g4", "i3");
}

TEST(upper_halves_and_special_registers) {
  static uint64_t after[6], pattern = 0x3ff123456789abcd;
  __asm__ volatile("ldx [%1], %%o3\n mov %%o3, %%g4\n ldd [%1], %%f62\n wr %%g0, 77, %%y\n"
                   "wr %%g0, 5, %%gsr\n fzero %%f60\n fcmpd %%fcc1, %%f60, %%f62\n"
                   "jmpl %2, %%g1\n nop\n"
                   "stx %%o3, [%0]\n stx %%g4, [%0 + 8]\n std %%f62, [%0 + 16]\n"
                   "rd %%y, %%g1\n stx %%g1, [%0 + 24]\n rd %%gsr, %%g1\n stx %%g1, [%0 + 32]\n"
                   "clr %%g1\n movl %%fcc1, 1, %%g1\n stx %%g1, [%0 + 40]"
                   :
                   : "r"(after), "r"(&pattern), "r"(g1_wb_post_stub)
                   : "g1", "g4", "g5", "o3", "cc", "memory");
  CU_ASSERT_EQUAL(slow_calls, 1);
  CU_ASSERT(after[0] == pattern && after[1] == pattern && after[2] == pattern);
  CU_ASSERT(after[3] == 77 && after[4] == 5 && after[5] == 1);
}
