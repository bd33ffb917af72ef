/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Thread-local variables are roots of libg1wb-gc, and only their own thread can say where one is.
   So a function that writes one, or takes its address, begins with

     if (!is_known) { is_known = true; g1wb_gc_add_thread_local_(&variable, size, &layout); }

   where `is_known` is thread-local too. */
#ifndef G1WB_FRONT_THREAD_LOCALS_H
#define G1WB_FRONT_THREAD_LOCALS_H

#include "base/gcc-api.h"

namespace g1wb {

void announce_thread_locals(tree function);

} // namespace g1wb

#endif
