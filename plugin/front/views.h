/* SPDX-License-Identifier: GPL-3.0-or-later */
/* C gives an object another type by storing to it, as when a pair becomes a number:

     ((struct number *)pair)->value = 1.5;

   That overwrites a reference, though `value` is no slot. This finds the stores that could. */
#ifndef G1WB_FRONT_VIEWS_H
#define G1WB_FRONT_VIEWS_H

#include "base/gcc-api.h"

namespace g1wb {

/* After parsing, with the unit's structs and unions, and then with each of its functions. */
void note_types_with_slots(const std::vector<tree> &records);
void note_views(tree function);

/* A type that has a slot where LVALUE lies, and that the same memory may have had before. Null if
   there is none. IS_ELEMENT: LVALUE is a part of `p[i]`, and not of `*p`. *WAS_CAST is set if the
   unit casts from that type to LVALUE's struct. */
tree overwritten_type(tree lvalue, bool is_element, bool *was_cast);

} // namespace g1wb

#endif
