/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The memory that emitted code loads and stores. Each lvalue tells GCC what may alias it, and that
   decides how far GCC may move the access. */
#ifndef G1WB_BASE_LVALUES_H
#define G1WB_BASE_LVALUES_H

#include "base/gcc-api.h"

namespace g1wb {

/* The thread-local pointer to the thread's record, as a volatile lvalue. Use it only on a target
   with arch_rereads_thread_pointer. */
tree current_thread();

/* Word INDEX of that record. */
tree thread_word(tree thread, int index);

/* A word of g1wb_card_table. No store aliases it, so GCC may keep it in a register up to a call. */
tree table_word(int index);

/* An lvalue of TYPE at ADDRESS that any store may alias. */
tree raw_memory(tree type, tree address);

/* The word at ADDRESS, which may never have been written. GCC gives no warning for reading it. */
tree unwarned_word(tree address);

/* A volatile lvalue of TYPE at ADDRESS that no access in the program aliases. */
tree private_memory(tree type, tree address);

/* A volatile copy of a memory lvalue. */
tree as_volatile(tree lvalue);

/* A relaxed atomic load of the word at ADDRESS, in GENERIC. */
tree atomic_word_load(tree address);

} // namespace g1wb

#endif
