/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Warns where the address of a slot loses its annotation and could be written through. This runs
   in the front end, since GIMPLE keeps no conversion between pointers. It joins the three steps of
   this folder: sinks, pointer-uses and origins. */
#ifndef G1WB_ESCAPES_WARNINGS_H
#define G1WB_ESCAPES_WARNINGS_H

#include "base/gcc-api.h"

namespace g1wb {

/* FUNCTIONS are all that the unit defines. */
void check_escapes(const std::vector<tree> &functions);

} // namespace g1wb

#endif
