/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Declarations that the plugin adds to a unit: the runtime's symbols, and markers. Each is made
   once, and found again by its name. */
#ifndef G1WB_BASE_EXTERNALS_H
#define G1WB_BASE_EXTERNALS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Null if NAME has not been declared yet. */
tree find_external(const char *name);

/* CALLS_BACK: the function runs code of the program, which may throw or call longjmp. */
tree declare_external_function(const char *name, tree type, bool calls_back);
tree declare_external_variable(const char *name, tree type);

/* A word type that no type of the program aliases. There is one for each NAME. */
tree private_word_type(const char *name);

/* Keeps GCC's garbage collector from freeing NODE, and returns it. */
tree protect_from_ggc(tree node);

/* The roots through which GCC's garbage collector sees all of the above. */
extern const ggc_root_tab external_roots[];

/* `if (&symbol) code;`, which makes SYMBOL weak. */
tree if_linked(tree symbol, tree code);

} // namespace g1wb

#endif
