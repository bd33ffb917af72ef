/* SPDX-License-Identifier: GPL-3.0-or-later */
/* G1WB_NEW and its kin. */
#ifndef G1WB_FRONT_NEW_OBJECTS_H
#define G1WB_FRONT_NEW_OBJECTS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Answers each question that those macros ask about a type, or gives an error. */
void expand_type_facts(tree function);

/* Gives the object of `struct node *n = g1wb_gc_malloc(size)` the names of that type. */
void name_new_objects(tree function);

} // namespace g1wb

#endif
