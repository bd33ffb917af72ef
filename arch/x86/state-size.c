/* SPDX-License-Identifier: MIT */
/* How much register state stub.S must save. It asks before it has saved any, so this file uses
   only general registers. The answers are kept, since cpuid traps in a virtual machine. */
#pragma GCC target("general-regs-only")

#include <cpuid.h>
#include <stddef.h>

/* x87, SSE, AVX, AVX-512 and APX. AMX tiles are large, and no C library touches them. */
enum { WANTED_COMPONENTS = 0xe7 | 1 << 19, LEGACY_AREA_AND_HEADER = 576 };

static unsigned components;
static unsigned size;

size_t g1wb_x86_state_size(void);
unsigned g1wb_x86_state_components(void);

static unsigned measure(void) {
  unsigned eax, ebx, ecx, edx;
  unsigned enabled = 0;
  __cpuid(1, eax, ebx, ecx, edx);
  if (ecx & bit_OSXSAVE)
    __asm__("xgetbv" : "=a"(enabled), "=d"(edx) : "c"(0));
  enabled &= WANTED_COMPONENTS;

  unsigned end = LEGACY_AREA_AND_HEADER;
  for (unsigned component = 2; enabled >> component; component++) {
    __cpuid_count(0xd, component, eax, ebx, ecx, edx);
    if (enabled >> component & 1 && ebx + eax > end)
      end = ebx + eax;
  }
  __atomic_store_n(&components, enabled, __ATOMIC_RELAXED);
  __atomic_store_n(&size, end, __ATOMIC_RELEASE);
  return end;
}

size_t g1wb_x86_state_size(void) {
  unsigned known = __atomic_load_n(&size, __ATOMIC_ACQUIRE);
  return known ? known : measure();
}

/* After g1wb_x86_state_size: the mask for xsave, or 0 where there is only fxsave. */
unsigned g1wb_x86_state_components(void) {
  return __atomic_load_n(&components, __ATOMIC_RELAXED);
}
