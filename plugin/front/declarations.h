/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks each declaration as it is parsed, for the ways in which C drops or defeats an annotation:
   a repeated typedef or struct, a second declarator, a bit-field. */
#ifndef G1WB_FRONT_DECLARATIONS_H
#define G1WB_FRONT_DECLARATIONS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Before parsing. */
void watch_declarations();

/* For each declaration; it looks at variables and typedefs. */
void check_declaration(tree decl);

/* For each mention of a struct or union. */
void check_record(tree type);

/* The part of check_record that depends on the annotations of other types. */
void check_layout(tree type);

/* The unit is the collector's own, and has no barriers. So its structs may have objects inside. */
void allow_heap_pages();

} // namespace g1wb

#endif
