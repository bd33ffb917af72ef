/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds a call that *exposes* memory, so that the collector treats it specially, for each of:

     struct vm *vm = allocate(size);      if that is a G1WB_ROOTS struct, whose stores have no
   barrier part.iov_base = pair;                since a library will find it in a struct of its own
     __m256 *row = allocate(size);        since a move could misalign it  */
#ifndef G1WB_FRONT_EXPOSURES_H
#define G1WB_FRONT_EXPOSURES_H

#include "base/gcc-api.h"

namespace g1wb {

void add_exposures(tree function);

} // namespace g1wb

#endif
