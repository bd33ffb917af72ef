/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Annotations by name, as the macros of <g1wb/describe.h> give them. Each is applied as soon as its
   name is declared, so that the code which follows is parsed as if the source had it. */
#ifndef G1WB_FRONT_NAMED_ANNOTATIONS_H
#define G1WB_FRONT_NAMED_ANNOTATIONS_H

#include "front/named-targets.h"

namespace g1wb {

void register_naming_attribute(void *, void *);

/* After each declaration. */
void apply_named_annotations();

/* The G1WB_CHECK_IGNORE_FILE lines. */
std::vector<named_annotation> ignored_file_names();

/* After parsing: reports the names that matched nothing, and brings the bodies of the unit's
   FUNCTIONS up to date. */
void finish_named_annotations(const std::vector<tree> &functions);

} // namespace g1wb

#endif
