/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What happened to each store, through -fopt-info and as JSON. */
#ifndef G1WB_REPORT_REPORT_H
#define G1WB_REPORT_REPORT_H

#include "base/gcc-api.h"

namespace g1wb {

/* In the order of the table in report.cc. */
enum reason {
  NEEDS_BARRIER, /* no verdict yet; never reported */
  INSERTED_INLINE,
  INSERTED_NON_NULL,
  INSERTED_SHARED,
  INSERTED_COMPACT,
  INSERTED_RANGE,
  INSERTED_LOOP_RANGE,
  INSERTED_HOOK,
  REMOVED_NULL,
  REMOVED_AUTOMATIC,
  REMOVED_OUTSIDE_HEAP,
  REMOVED_YOUNG,
  REMOVED_OVERWRITTEN,
  REMOVED_DEAD_CODE,
  SUPPRESSED_FUNCTION,
  SUPPRESSED_RAW_STORE,
  SUPPRESSED_UNCHECKED,
  SUPPRESSED_BARRIER_NONE,
  DEFERRED_TO_LINK
};

/* Which side of its store a barrier stands on. */
enum barrier_side { PRE_WRITE, POST_WRITE };

/* A barrier as the source has it. Inlining and unrolling may make several copies of it. */
struct site {
  barrier_side side;
  std::string function;
  std::string slot;
};

/* Whether anyone is listening. */
bool reporting();

void report(const gimple *store, const site &where, reason why);

/* A string constant that names a site, for its marker to carry through the optimisers and LTO. */
tree open_site(const gimple *store, const site &where);

/* Reports on one copy of a marker. NAME is from open_site. */
void report_marker(const gimple *marker, tree name, reason why);

/* Writes the JSON report, if one was asked for. */
void write_report();

} // namespace g1wb

#endif
