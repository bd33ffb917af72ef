/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The instructions that the plugin asks for on x86-64 and i386, in both assembler dialects. */
#include "base/asm-recipes.h"

namespace g1wb {

const bool arch_has_stubs = true;

/* The thread pointer is %fs or %gs, which is part of each address unless -mno-tls-direct-seg-refs
   is given. */
bool arch_rereads_thread_pointer() {
  return TARGET_TLS_DIRECT_SEG_REFS && !TARGET_X32;
}

/* A leaf function may keep data in the 128 bytes below %rsp, so the call first steps over those.
   The stub steps back as it returns. */
asm_recipe arch_stub_call() {
  if (TARGET_X32)
    return {};
  if (TARGET_64BIT)
    return {"lea\t{-128(%%rsp), %%rsp|rsp, [rsp-128]}\n\tcall\t%A1", NULL, {"a", "m"}, {"cc"}};
  return {"call\t%A1", NULL, {"a", "m"}, {"cc"}};
}

/* The region filter's xor destroys the slot's address, which the heap check needs again. Left
   alone, GCC computes it once and copies it, which costs the shortest path an instruction. */
asm_recipe arch_fresh_address(bool indexed) {
  if (indexed) /* "l" is any register that can be an index */
    return {"lea\t{%c2(%1,%3,%c4), %0|%0, [%1+%3*%c4+%c2]}", "=r", {"r", "n", "l", "n"}, {}};
  return {"lea\t{%c2(%1), %0|%0, [%1+%c2]}", "=r", {"r", "n"}, {}};
}

/* GCC would load a volatile word into a register first, and compare that. Comparing only the low 32
   bits saves a byte. */
asm_recipe arch_poll_word() {
  return {"cmp{l}\t{$0, %1|%k1, 0}", "=@ccne", {"m"}, {}};
}

bool arch_fuses_comparisons() {
  return true;
}

} // namespace g1wb
