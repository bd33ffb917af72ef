/* SPDX-License-Identifier: GPL-3.0-or-later */
/* libg1wb-gc aligns objects as malloc does, and moves them. A type that needs more is refused. */
#ifndef G1WB_FRONT_ALIGNMENT_H
#define G1WB_FRONT_ALIGNMENT_H

#include "base/gcc-api.h"

namespace g1wb {

bool needs_more_alignment_than_objects(tree type);

/* Refuses the allocations that can be seen. exposures.h has the rest checked at run time. */
void check_alignment_of_objects(tree function);

} // namespace g1wb

#endif
