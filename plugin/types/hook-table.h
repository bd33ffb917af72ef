/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions that the unit declares with G1WB_HOOK(set, role) and G1WB_FALLBACK(set, role). */
#ifndef G1WB_TYPES_HOOK_TABLE_H
#define G1WB_TYPES_HOOK_TABLE_H

#include "types/annotations.h"

namespace g1wb {

/* The roles before ROLE_OWNER are barriers, and can have a fallback. Two lookups follow, and then
   two notices, which are called as they are and need no marker. */
enum hook_role {
  ROLE_BEFORE,
  ROLE_AFTER,
  ROLE_BEFORE_RANGE,
  ROLE_AFTER_RANGE,
  ROLE_BUFFER,
  ROLE_OWNER,
  ROLE_STATE,
  ROLE_BEFORE_MOVE,
  ROLE_EXPOSED
};
const char *const HOOK_ROLE_NAMES[] = {"before", "after", "before_range", "after_range", "buffer",
                                       "owner",  "state", "before_move",  "exposed"};

/* Whether the ATTRIBUTE of a hook or a fallback names a role. If not, this has given an error. */
bool check_hook_role(location_t location, tree attribute);

/* For each function declaration, so that a hook that is only declared can be found later. */
void note_hook(tree function);

/* These come after parsing. The first two give null if there is no such function. */
tree find_hook(const std::string &set, hook_role role);
tree find_fallback(const std::string &set, hook_role role);
bool some_set_has_hook(hook_role role);

/* A call of the notice of that ROLE, in GENERIC. Null if the unit declares none. */
tree build_notice(hook_role role, tree begin, tree size);

/* GCC cannot inline a hook into a function with `target("arch=haswell")`, and for one that is
   always_inline that would be an error. Such a hook is still inlined wherever it can be. */
void let_hooks_be_called(const std::vector<tree> &functions);

} // namespace g1wb

#endif
