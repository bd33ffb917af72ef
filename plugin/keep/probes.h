/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lets libg1wb-gc's verifier name the line of a store or an allocation, with no rebuild.

   On x86-64 optimised code has `test $distance, %eax` after each store that may be of a reference.
   The verifier changes that into a jump, by that distance, to code which notes the store. Without
   optimisation, on any target, there is a plain `if (g1wb_gc_is_verifying_) g1wb_gc_note_store_()`,
   as there is before each memcpy. */
#ifndef G1WB_KEEP_PROBES_H
#define G1WB_KEEP_PROBES_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned add_probes(function *fun);

} // namespace g1wb

#endif
