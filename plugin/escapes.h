/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Warns where the address of a slot loses its annotation and could be written through. This runs
   in the front end, since GIMPLE keeps no conversion between pointers. */
#ifndef G1WB_ESCAPES_H
#define G1WB_ESCAPES_H

#include "gcc-api.h"

namespace g1wb {

void check_escapes_in_function(tree function);
void check_escapes_in_global(tree variable);

} // namespace g1wb

#endif
