/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pass that replaces each marker that is left with the code of its barrier. */
#ifndef G1WB_LOWER_LOWER_H
#define G1WB_LOWER_LOWER_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned lower_markers(function *fun);

} // namespace g1wb

#endif
