/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a unit tells the checker besides its stores. */
#ifndef G1WB_FRONT_CHECKED_UNIT_H
#define G1WB_FRONT_CHECKED_UNIT_H

#include "base/gcc-api.h"

namespace g1wb {

/* Keeps a unit that has none of the description's code out of the coverage. */
void look_for_description(const std::vector<tree> &functions);

void note_declared_function(tree function);

/* After parsing: which of the functions and files that the description names this unit has. Only
   the running program knows whether any unit has them. */
void announce_described_names(const std::vector<tree> &functions);

/* For G1WB_CHECK_CALLED_BY_HOST: makes FUNCTION say when it begins and returns. */
void announce_calls_by_host(tree function);

/* For a unit that is not C: names it if the file at PATH is the runtime's header. */
void note_unchecked_unit(void *path, void *);

} // namespace g1wb

#endif
