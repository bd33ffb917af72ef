/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table that a unit's constructor gives libg1wb-gc: the layouts that it uses, and its
   variables that have pointers. */
#ifndef G1WB_REPORT_UNIT_TABLE_H
#define G1WB_REPORT_UNIT_TABLE_H

#include "base/gcc-api.h"

namespace g1wb {

/* A variable of the unit that gets the number of this layout. Until the constructor has run it has
   a basic one: ambiguous words are safe for any type, if `trace` is not to be asked. */
tree layout_variable(const std::string &text, const std::string &names);

std::string names_of_variable(tree variable);

/* The layout of a variable, or "" if it can hold no reference. */
std::string layout_of_variable(tree variable);

/* A zeroed variable that is private to the unit. */
tree new_unit_variable(const char *prefix, tree type);

/* When unused variables are gone, and types still have their annotations. */
void add_unit_table();

} // namespace g1wb

#endif
