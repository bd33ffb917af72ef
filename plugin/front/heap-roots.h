/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stores into a G1WB_ROOTS struct get no barrier, so the collector must learn of one that lies in
   the heap. Memory gets a type only by a conversion, and that is where it is told:

     struct task *task = allocate(size);   becomes   tmp = allocate(size), expose(tmp), task = tmp
 */
#ifndef G1WB_FRONT_HEAP_ROOTS_H
#define G1WB_FRONT_HEAP_ROOTS_H

#include "base/gcc-api.h"

namespace g1wb {

void expose_roots_in_heap(tree function);

} // namespace g1wb

#endif
