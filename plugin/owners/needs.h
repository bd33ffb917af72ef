/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which functions a hook marker will call, and the diagnostics for those that are missing. */
#ifndef G1WB_OWNERS_NEEDS_H
#define G1WB_OWNERS_NEEDS_H

#include "owners/homes.h"

namespace g1wb {

/* Those of HOMES for which HOOK has to run. One that takes no owner runs for a new buffer too,
   since the `buffer` hook makes up only for hooks that take one. */
unsigned homes_with_barrier(const hook_function &hook, unsigned homes);

/* Why none has to run for these HOMES. */
reason reason_for_no_hook(unsigned homes);

/* Whether the marker's hook takes an owner, and may have to do without. */
inline bool may_fall_back(const hook_marker &marker) {
  return marker.plan().slots.hook.takes_owner && marker.homes & IN_UNKNOWN;
}

/* The functions of CHOICE that run for HOMES, but for the lookup of the state. One has no
   declaration if it is missing. */
std::vector<hook_function> functions_called(const hook_choice &choice, unsigned homes);

/* Whether all that MARKER needs is declared and fit. If not, this has given a diagnostic. USE is
   that of its address. */
bool check_hooks(const hook_marker &marker, const home_use &use);

/* The same for the state lookup, needed since the function OBSTACLE has no state, or SEVERAL. */
bool check_state_lookup(const hook_marker &marker, tree obstacle, bool several);

} // namespace g1wb

#endif
