/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the calls of memcpy and its like in a function as the parser left it. */
#ifndef G1WB_FRONT_COPY_CALLS_H
#define G1WB_FRONT_COPY_CALLS_H

#include "types/library-calls.h"

namespace g1wb {

/* If NODE is such a call, returns its destination arguments and fills *CALL. Otherwise none. */
std::vector<tree *> destination_arguments(tree node, library_call *call);

/* Notes whether these FUNCTIONS, or an initialiser, take the address of memcpy or memmove. Only
   then does destination_arguments take `f(to, from, n)` for a copy. In other units a callback of
   that type is more likely `lookup(table, key, hash)`, and a warning about it would be false. */
void look_for_copy_pointers(const std::vector<tree> &functions);

/* Before each function is parsed. glibc's fread_unlocked macro reads a word or less with a loop of
   byte stores, which would get no barrier. C lets a program `#undef` any such macro, and
   this does. */
void undefine_fread_macro();

} // namespace g1wb

#endif
