/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which memory on the stack an access may be to. A *local* is an automatic variable that is in
   memory, or the result of an alloca, which a variable-length array is too. */
#ifndef G1WB_KEEP_LOCALS_H
#define G1WB_KEEP_LOCALS_H

#include "base/gcc-api.h"

namespace g1wb {

bool is_lvalue(tree operand);

/* The locals that LVALUE may lie in, also through a pointer, as GCC makes one for `parts[i]`. */
std::vector<tree> locals_at(tree lvalue);

/* The locals that VALUE, a register or an lvalue, may have been read from. */
std::vector<tree> locals_read_for(tree value);

} // namespace g1wb

#endif
