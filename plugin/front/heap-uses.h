/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How each function uses libg1wb-gc's heap, for keep/entries.h. An attribute carries that to the
   link-time optimiser. */
#ifndef G1WB_FRONT_HEAP_USES_H
#define G1WB_FRONT_HEAP_USES_H

#include "../../runtime/abi/abi.h"
#include "base/gcc-api.h"

namespace g1wb {

void note_heap_uses(const std::vector<tree> &functions);

/* A function has the uses of those that it calls, as far as they can be seen. */
void spread_heap_uses();

/* G1WB_USES_* bits. None if the function was not built for the collector. */
unsigned heap_uses_of(tree function);

/* As its result, or through a parameter such as `struct node **`. */
bool gives_pointers(tree function_type);

/* Puts a call before each __builtin_longjmp, which may go to another stack. */
void announce_jumps(tree function);

} // namespace g1wb

#endif
