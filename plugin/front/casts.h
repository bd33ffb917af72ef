/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps a record of casts to references that GCC would fold away while it parses.

   In `memcpy((ref *)raw, from, n)` the argument is converted to `void *` again, and the two
   conversions cancel. Hooks need that type, since they get no untyped copy; so do atomic builtins
   and the warnings. Each conversion still gives the type that C says, as if through a typedef. */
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

/* The operands that POINTER is a conversion, an offset or a choice of. */
std::vector<tree> pointer_sources(tree pointer);

/* Whether POINTER is a G1WB_UNCHECKED(...). */
bool is_unchecked(tree pointer);

} // namespace g1wb

#endif
