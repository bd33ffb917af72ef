/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under tag=bytes, finds the allocators of libgc's memory that a system's library is given. The
   library then fills collected objects with no barrier.

     mp_set_memory_functions(allocate, reallocate, release);
     stream.zalloc = allocate;  */
#ifndef G1WB_FRONT_LENT_ALLOCATORS_H
#define G1WB_FRONT_LENT_ALLOCATORS_H

#include "base/gcc-api.h"

namespace g1wb {

void find_lent_allocators(const std::vector<tree> &functions);

} // namespace g1wb

#endif
