/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The home of a call's result, for accessors such as `entries_of(table)`. */
#ifndef G1WB_OWNERS_RESULTS_H
#define G1WB_OWNERS_RESULTS_H

namespace g1wb {

/* Notes the step from each function's arguments to its result. All that it returns, except null,
   must come in the same way from the same parameter or have the same home. Otherwise the home is
   unknown. */
void summarise_results();

} // namespace g1wb

#endif
