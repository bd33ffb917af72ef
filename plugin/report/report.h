/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells the user what became of each write, through -fopt-info and as JSON. */
#ifndef G1WB_REPORT_REPORT_H
#define G1WB_REPORT_REPORT_H

#include "base/verdict.h"

namespace g1wb {

/* Whether -fopt-info or `report=` was given. */
bool reporting();

void report(const site &where, barrier_side side, reason why);

/* A marker's fate is known only later, perhaps at link time. So it carries its site along, as the
   string constant that this returns: "7 1 set_next n->next". */
tree open_site(const site &where, barrier_side side, bool may_reach_link = true);

/* Reports on one copy of a marker. NAME is from open_site. */
void report_marker(gimple *marker, tree name, reason why);

/* Writes the JSON report, if one was asked for. */
void write_report();

} // namespace g1wb

#endif
