/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Registers the attributes behind the macros of <g1wb/annotations.h>, and refuses a wrong use. */
#ifndef G1WB_TYPES_ATTRIBUTES_H
#define G1WB_TYPES_ATTRIBUTES_H

#include "base/gcc-api.h"

namespace g1wb {

void register_annotations(void *, void *);

/* Whether the attribute NAME can be put on the pointer or struct TYPE, given those that it has. If
   not, this has given an error at LOCATION. */
bool check_no_contradiction(location_t location, tree type, tree name);

} // namespace g1wb

#endif
