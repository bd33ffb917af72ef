/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks that no barrier can be reached from a G1WB_FORBID_BARRIER function. The call graph is
   searched before any optimisation, so that the answer is the same at every level. */
#ifndef G1WB_MARK_FORBID_H
#define G1WB_MARK_FORBID_H

namespace g1wb {

/* The current function has been given a call of a hook. The call graph alone would not show whether
   that is for an UNTYPED copy, which is allowed, or for another write. */
void note_hook_call(bool untyped);

void check_forbidden_barriers();

} // namespace g1wb

#endif
