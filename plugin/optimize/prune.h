/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The passes that remove markers which optimisation has shown to be needless. They run several
   times, and early, since a marker keeps its slot in memory and its store alive. */
#ifndef G1WB_OPTIMIZE_PRUNE_H
#define G1WB_OPTIMIZE_PRUNE_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned prune_markers(function *fun);

/* Whether FUN has card or hook markers, or young(...) or roots(...). */
bool has_markers(function *fun);

/* Prunes for the last time. It then removes the young(...) and roots(...) markers, which hide
   addresses from GCC. */
unsigned finish_pruning(function *fun);

} // namespace g1wb

#endif
