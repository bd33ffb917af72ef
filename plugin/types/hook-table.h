/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions that the unit declares with G1WB_HOOK(set, role). */
#ifndef G1WB_TYPES_HOOK_TABLE_H
#define G1WB_TYPES_HOOK_TABLE_H

#include "types/annotations.h"

namespace g1wb {

/* For each function declaration, so that a hook that is only declared can be found later. */
void note_hook(tree function);

/* These two come after parsing. The first gives null if there is no such hook. */
tree find_hook(const std::string &set, hook_role role);
bool some_set_has_hook(hook_role role);

} // namespace g1wb

#endif
