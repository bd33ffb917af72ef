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

/* runtime/gc/inspect/ knows these bytes. The rest of a probe lies after its unit's code. */
std::string arch_probe(const probed_store &store, bool is_address) {
  if (!TARGET_LP64 || ix86_cmodel == CM_LARGE || ix86_cmodel == CM_LARGE_PIC)
    return "";
  return std::string(".byte 0xa9\n\t.long .Lg1wb_probe%= - .Lg1wb_back%=\n"
                     ".Lg1wb_back%=:\n\t"
                     ".subsection 1\n"
                     ".Lg1wb_probe%=:\n\t"
                     "lea\t{-128(%%rsp), %%rsp|rsp, [rsp-128]}\n\t"
                     "push\t{%%rdi|rdi}\n\t") +
         (is_address ? "mov" : "lea") +
         "\t{%0, %%rdi|rdi, %0}\n\t"
         "call\t{*g1wb_gc_probe_@GOTPCREL(%%rip)|[QWORD PTR g1wb_gc_probe_@GOTPCREL[rip]]}\n\t"
         ".byte 0x5f, 0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0, 0xe9\n\t" /* pop; lea; jmp */
         ".long .Lg1wb_back%= - . - 4\n\t"
         ".byte 0x0f, 0x1f, 0x80\n\t" /* nopl */
         ".long .Lg1wb_site%= - .\n\t"
         ".previous\n\t"
         ".pushsection .rodata.str1.1, \"aMS\", @progbits, 1\n"
         ".Lg1wb_file%=: .string \"" +
         store.file +
         "\"\n"
         ".Lg1wb_member%=: .string \"" +
         store.member +
         "\"\n\t"
         ".section .rodata.g1wb, \"a\"\n\t.balign 4\n"
         ".Lg1wb_site%=: .long .Lg1wb_file%= - ., .Lg1wb_member%= - ., " +
         std::to_string(store.line) + ", " + std::to_string(store.size) + "\n\t.popsection";
}

} // namespace g1wb
