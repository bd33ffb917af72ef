/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a write needs a barrier. When in doubt, it does. Later, optimize/ removes more
   barriers, as inlining shows more. */
#ifndef G1WB_MARK_CLASSIFY_H
#define G1WB_MARK_CLASSIFY_H

#include "mark/source-view.h"
#include "mark/write.h"

namespace g1wb {

/* NEEDS_BARRIER, or why there is none. RAW: the write is that of a G1WB_RAW_STORE. */
reason classify(const write &store, barrier_side side, bool raw, const source_view &source);

/* Whether the function that is being compiled gets barriers at all; NEEDS_BARRIER if so. */
reason classify_function();

/* Like classify, for checker_of_hooks(). It does not trust the annotations that remove barriers. */
bool is_to_be_checked(const write &store, barrier_side side, const source_view &source);

} // namespace g1wb

#endif
