/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a loop that writes slot after slot one call of the range hook, when it ends. */
#ifndef G1WB_OPTIMIZE_HOOK_LOOPS_H
#define G1WB_OPTIMIZE_HOOK_LOOPS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Returns whether it merged any. SSA form then needs an update. */
bool merge_hook_loops(function *fun);

} // namespace g1wb

#endif
