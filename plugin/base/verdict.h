/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the plugin decides about a write: which barrier, at which site, and for what reason it is
   there or not. The stages that decide and the report that tells share these types. */
#ifndef G1WB_BASE_VERDICT_H
#define G1WB_BASE_VERDICT_H

#include "base/gcc-api.h"

namespace g1wb {

/* Which side of its write a barrier stands on. Markers carry these values through LTO. */
enum barrier_side { PRE_WRITE, POST_WRITE };

/* A write as the source has it. Inlining and unrolling may make several copies of one site. */
struct site {
  gimple *statement;    /* its location is the file and line */
  std::string function; /* "set_next" */
  std::string slot;     /* "n->next" */
};

/* report/report.cc has a text for each, in this order. */
enum reason {
  NEEDS_BARRIER, /* so far; a later stage gives the reason that is reported */
  INSERTED_INLINE,
  INSERTED_NON_NULL,
  INSERTED_SHARED,
  INSERTED_MUTUAL,
  INSERTED_COMPACT,
  INSERTED_RANGE,
  INSERTED_LOOP_RANGE,
  INSERTED_HOOK,
  INSERTED_FALLBACK,
  INSERTED_CHECK,
  REMOVED_NULL,
  REMOVED_AUTOMATIC,
  REMOVED_ROOTS,
  REMOVED_OUTSIDE_HEAP,
  REMOVED_YOUNG,
  REMOVED_OVERWRITTEN,
  REMOVED_NEW_BUFFER,
  REMOVED_SAME_BUFFER,
  REMOVED_PLAIN_MEMBER,
  REMOVED_DEAD_CODE,
  SUPPRESSED_FUNCTION,
  SUPPRESSED_RAW_STORE,
  SUPPRESSED_UNCHECKED,
  SUPPRESSED_IGNORED,
  SUPPRESSED_NO_HOOK,
  SUPPRESSED_BARRIER_NONE,
  DEFERRED_TO_LINK
};

} // namespace g1wb

#endif
