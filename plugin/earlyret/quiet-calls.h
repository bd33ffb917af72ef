/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A quiet function is declared inline, returns soon and cannot make a request. Under
   earlyret=all its calls get no check. Most calls in a runtime are of such accessors, which GCC
   inlines to a few instructions unless each has checks and an exit. */
#ifndef G1WB_EARLYRET_QUIET_CALLS_H
#define G1WB_EARLYRET_QUIET_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Right after parsing, for each function of the unit. */
void note_if_quiet(tree function);

bool is_quiet_call(const gcall *call);

} // namespace g1wb

#endif
