/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The third step of the escape warnings: decides whether a pointer to references is in danger at a
   sink. It goes back from the sink to the pointer that still shows them. Then conversions.h judges
   by the types alone, and heuristics.h by what is done through the pointer. */
#ifndef G1WB_ESCAPES_ORIGINS_H
#define G1WB_ESCAPES_ORIGINS_H

#include "escapes/conversions.h"
#include "escapes/pointer-uses.h"

namespace g1wb {

hazard hazard_at(const sink &place, const use_finder &finder);

} // namespace g1wb

#endif
