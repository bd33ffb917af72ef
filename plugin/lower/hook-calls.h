/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns hook markers into the calls of hooks. */
#ifndef G1WB_LOWER_HOOK_CALLS_H
#define G1WB_LOWER_HOOK_CALLS_H

namespace g1wb {

/* These two run over the whole unit. The first comes before GCC's early optimisations. It turns
   each marker from a call into an asm, or lowers it at once if it cannot be optimised. */
void prepare_hook_markers();

/* After those optimisations: has optimize/ remove and merge markers, and lowers the rest. */
void lower_hook_markers();

} // namespace g1wb

#endif
