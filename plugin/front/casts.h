/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Remembers the casts to references that GCC folds away while it parses.

   In `memcpy((ref *)raw, from, n)` the argument is converted back to `void *`, the two conversions
   cancel, and `ref *` is lost. Hooks need that type, since they take no untyped copy. So do atomic
   builtins and the warnings. The plugin therefore gives the result of such a conversion a variant
   of its type, which names the lost one. To C it is the same type, as a typedef of it would be. */
#ifndef G1WB_FRONT_CASTS_H
#define G1WB_FRONT_CASTS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Before parsing. */
void watch_casts();

/* Before each function is parsed, since GCC collects its garbage between functions. */
void forget_casts();

/* The type with references that POINTER pointed to before a cast, or null. It gives the struct for
   `(char *)(struct node *)raw + 8`. */
tree type_before_cast(tree pointer);

} // namespace g1wb

#endif
