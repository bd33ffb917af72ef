/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Declarations of what emitted code takes from the runtime: see runtime/entry-points.h. */
#ifndef G1WB_BASE_RUNTIME_SYMBOLS_H
#define G1WB_BASE_RUNTIME_SYMBOLS_H

#include "../../runtime/abi.h"
#include "base/gcc-api.h"

namespace g1wb {

/* Each name is declared once. */
tree find_symbol(const char *name);
tree runtime_function(const char *name, tree type);
tree runtime_function_with_callbacks(const char *name, tree type); /* it runs the program's code */
tree runtime_variable(const char *name, tree type);

/* The thread-local pointer to the thread's record, as a volatile lvalue. It is right only on a
   target with arch_rereads_thread_pointer. */
tree current_thread();

/* Word INDEX of that record. */
tree thread_word(tree thread, int index);

/* A volatile copy of a memory lvalue. */
tree as_volatile(tree lvalue);

/* A word of g1wb_card_table. No store aliases it, so GCC may keep it in a register up to a call. */
tree table_word(int index);

/* An lvalue of TYPE at ADDRESS that any store may alias. */
tree raw_memory(tree type, tree address, HOST_WIDE_INT offset = 0);

/* The same, but no access in the program aliases it. */
tree private_memory(tree type, tree address);

/* A relaxed atomic load of the word at ADDRESS, in GENERIC. */
tree atomic_word_load(tree address);

/* Keeps the declarations from GCC's garbage collector. */
extern const ggc_root_tab symbol_roots[];

} // namespace g1wb

#endif
