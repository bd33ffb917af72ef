/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The home of a call's result, for accessors such as `entries_of(table)`. */
#ifndef G1WB_OWNERS_RESULTS_H
#define G1WB_OWNERS_RESULTS_H

#include "owners/steps.h"

namespace g1wb {

/* The step from the arguments of CALL to its result. The callee's body must be in this unit, and
   all that it returns, except null, must come in the same way from the same parameter or have the
   same home. Otherwise the home is unknown. */
step step_of_result(gcall *call);

void forget_results();

} // namespace g1wb

#endif
