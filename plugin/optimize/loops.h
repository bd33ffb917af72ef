/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pass that gives a loop over consecutive slots one range barrier, outside it:

     for (i = 0; i < n; i++)           for (i = 0; i < n; i++)
       to[i] = from[i], marker;   ->     to[i] = from[i];
                                       range_marker(to, n * sizeof *to);

   With no marker left in the loop, GCC may vectorise it or turn it into memmove. */
#ifndef G1WB_OPTIMIZE_LOOPS_H
#define G1WB_OPTIMIZE_LOOPS_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned merge_loop_markers(function *fun);

} // namespace g1wb

#endif
