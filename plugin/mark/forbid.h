/* SPDX-License-Identifier: GPL-3.0-or-later */
/* G1WB_FORBID_BARRIER. The call graph is searched before any optimisation, so that the answer is
   the same at every level. */
#ifndef G1WB_MARK_FORBID_H
#define G1WB_MARK_FORBID_H

namespace g1wb {

/* In the tag pass: the current function has been given a call of a hook, for an UNTYPED copy or
   for another write. */
void note_hook_call(bool untyped);

void check_forbidden_barriers();

} // namespace g1wb

#endif
