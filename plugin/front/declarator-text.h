/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a declarator in the source file. GCC's trees do not tell `T *a, *b;` from `T *a; T *b;`. */
#ifndef G1WB_FRONT_DECLARATOR_TEXT_H
#define G1WB_FRONT_DECLARATOR_TEXT_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether DECL is a later declarator of its declaration, as b is in `T *a, *const b;`. False if the
   source cannot be read again, as from a pipe. */
bool follows_comma(tree decl);

} // namespace g1wb

#endif
