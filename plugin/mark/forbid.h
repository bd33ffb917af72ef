/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks that no barrier can be reached from a G1WB_FORBID_BARRIER function. The call graph is
   searched before any optimisation, so that the answer is the same at every level. */
#ifndef G1WB_MARK_FORBID_H
#define G1WB_MARK_FORBID_H

#include "base/gcc-api.h"

namespace g1wb {

/* The current function has been given the CODE of a barrier. The call graph alone would not show
   which of its calls are barriers, nor whether one is for an UNTYPED copy, which is allowed. */
void note_barrier_calls(tree code, bool untyped);

/* The same for the call that a hook marker becomes. */
void note_hook_call(bool untyped);

void check_forbidden_barriers();

} // namespace g1wb

#endif
