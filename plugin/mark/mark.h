/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The mark pass, where a store first meets its barrier. For each statement it finds the writes,
   asks classify whether each needs a barrier, and has the chosen kind add one. */
#ifndef G1WB_MARK_MARK_H
#define G1WB_MARK_MARK_H

#include "base/gcc-api.h"

namespace g1wb {

/* Returns TODO flags, as each pass does. */
unsigned mark_writes(function *fun);

} // namespace g1wb

#endif
