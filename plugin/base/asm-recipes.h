/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each folder of arch/ provides, in its slow-call.cc. */
#ifndef G1WB_BASE_ASM_RECIPES_H
#define G1WB_BASE_ASM_RECIPES_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether the folder has a stub.S. */
extern const bool arch_has_stubs;

/* An asm statement that a target wants. A null text means that plain GIMPLE does as well. */
struct asm_recipe {
  const char *text;
  const char *output; /* the constraint of %0, if there is an output */
  const char *inputs[4];
  const char *clobbers[4]; /* a target leaves the last for "memory" */
};

/* Whether each access to thread-local storage reads the thread pointer anew. If not, GCC may keep
   it across a call in which a fibre moves to another thread. */
bool arch_rereads_thread_pointer();

/* Calls a stub. The inputs are its argument and its address; any output is scratch. With a null
   text, the call is a plain one. */
asm_recipe arch_stub_call();

/* Copy out, and back, a register that the program has reserved and that C code may change. */
asm_recipe arch_save_reserved();
asm_recipe arch_restore_reserved();

/* Computes an address afresh, so that no register has to keep it. The inputs are a base and a
   32-bit constant, and if INDEXED an index and a constant scale of 1, 2, 4 or 8. */
asm_recipe arch_fresh_address(bool indexed);

/* Yields whether its input, a word in memory, is nonzero, and reads it every time. */
asm_recipe arch_poll_word();

} // namespace g1wb

#endif
