/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What libg1wb-gc calls a type and its members, in snapshots and reports. */
#ifndef G1WB_TYPES_TYPE_NAMES_H
#define G1WB_TYPES_TYPE_NAMES_H

#include "base/gcc-api.h"

namespace g1wb {

/* Such as "struct node", "value" for a typedef, or "char *". */
std::string c_name_of(tree type);

/* The names that abi.h describes. IS_FLEXIBLE is as for layout_text. */
std::string names_for(const std::string &title, tree type, bool is_flexible);

} // namespace g1wb

#endif
