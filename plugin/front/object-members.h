/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The checks on a struct's pointer members that must wait for the end of parsing, when every type
   is complete and has all its annotations. */
#ifndef G1WB_FRONT_OBJECT_MEMBERS_H
#define G1WB_FRONT_OBJECT_MEMBERS_H

#include "base/gcc-api.h"

namespace g1wb {

/* For each struct or union, when it is defined. */
void remember_record(tree type);

/* In the order of their definitions. Empty in a unit with no reference. */
std::vector<tree> remembered_records();

void check_remembered_records();

/* For a FUNCTION that has a body. */
void check_pointer_parameters(tree function);

} // namespace g1wb

#endif
