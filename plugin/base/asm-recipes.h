/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The few instructions that the plugin cannot leave to GCC. arch/generic has a default for each,
 * and a target's own asm-recipes.cc replaces some. */
#ifndef G1WB_BASE_ASM_RECIPES_H
#define G1WB_BASE_ASM_RECIPES_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether the folder has a stub.S. */
extern const bool arch_has_stubs;

/* The text and constraints of an asm statement. With a null text, the target needs none, and the
   plugin emits plain GIMPLE. */
struct asm_recipe {
  const char *text;
  const char *output; /* the constraint of %0, if there is an output */
  const char *inputs[4];
  const char *clobbers[4]; /* three at most, since the plugin may add "memory" */
};

/* Whether each access to thread-local storage reads the thread pointer anew. If not, GCC may keep
   it across a call in which a fibre moves to another thread. */
bool arch_rereads_thread_pointer();

/* Calls a stub. The inputs are its argument and its address, which may be in memory; any output is
   scratch. With a null text, the call is a plain one. */
asm_recipe arch_stub_call();

/* Save and restore a register around a plain call of the runtime. That is for a register which the
   program has reserved, as by -ffixed-g5, and which the runtime's C code may change. */
asm_recipe arch_save_reserved();
asm_recipe arch_restore_reserved();

/* Computes an address afresh, so that no register has to keep it. The inputs are a base and a
   32-bit constant, and if INDEXED an index and a constant scale of 1, 2, 4 or 8. */
asm_recipe arch_fresh_address(bool indexed);

/* Copies an address and hides it from GCC, on a target where a store should go through the same
   register as its barrier. */
asm_recipe arch_address_for_store();

/* Whether a comparison with a constant and its branch cost less than a shift and its branch. */
bool arch_fuses_comparisons();

/* `*(volatile uintptr_t *)input != 0`, in one instruction. The word is below 2^32. */
asm_recipe arch_poll_word();

/* The text of one of keep/probes.h, or "". Its input is the memory, or with IS_ADDRESS a register.
 */
struct probed_store {
  std::string file, member; /* as `.string` takes them */
  int line;
  HOST_WIDE_INT size;
};
std::string arch_probe(const probed_store &store, bool is_address);

} // namespace g1wb

#endif
