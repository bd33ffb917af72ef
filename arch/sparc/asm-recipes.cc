/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The instructions that the plugin asks for on sparc64 and sparc32. */
#include "base/asm-recipes.h"

namespace g1wb {

const bool arch_has_stubs = true;

/* The thread pointer is %g7, which is part of each address. */
bool arch_rereads_thread_pointer() {
  return true;
}

/* `call` would overwrite %o7 and cost a leaf function a register window, so link through %g1. */
asm_recipe arch_stub_call() {
  if (fixed_regs[5]) /* %g5 is a global register variable, or the 32-bit ABI reserves it */
    return {"mov\t%%g5, %0\n\tjmpl\t%2, %%g1\n\t mov\t%1, %%g5\n\tmov\t%0, %%g5",
            "=&r",
            {"r", "r"},
            {"g1", "cc"}};
  return {"jmpl\t%1, %%g1\n\t mov\t%0, %%g5", NULL, {"r", "r"}, {"g1", "g5", "cc"}};
}

/* 32-bit code leaves %g5 alone. */
asm_recipe arch_save_reserved() {
  if (word_size() == 4 || !fixed_regs[5])
    return {};
  return {"mov\t%%g5, %0", "=r", {}, {"memory"}};
}

asm_recipe arch_restore_reserved() {
  return {"mov\t%0, %%g5", NULL, {"r"}, {"memory"}};
}

/* Otherwise GCC stores first, and then adds the offset in the object's own register. The store then
   cannot fill the delay slot of the region filter's branch. */
asm_recipe arch_address_for_store() {
  return {"", "=r", {"0"}, {}};
}

} // namespace g1wb
