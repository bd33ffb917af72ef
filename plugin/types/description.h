/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a description of a runtime says about declarations that it does not own. These are the
   attributes behind the macros of <g1wb/check.h>. */
#ifndef G1WB_TYPES_DESCRIPTION_H
#define G1WB_TYPES_DESCRIPTION_H

#include "base/verdict.h"

namespace g1wb {

void register_description_attributes(void *, void *);

/* The functions that are to run on this SIDE of each call of CALLEE. */
std::vector<tree> observers_of(tree callee, barrier_side side);
bool is_observer(tree function);

/* Whether FUNCTION is the description's own code, or that of <g1wb/check.h>. */
bool is_of_description(tree function);

/* Right after parsing: notes whether FUNCTION is of the description, or of a file that is ignored.
 */
void apply_ignored_files(tree function);
bool is_ignored_function(tree function);

/* Whether LVALUE is, or is part of, a member that is ignored. */
bool is_ignored_member(tree lvalue);

/* Whether TYPE is or holds one of the named types of reference. True if none are named. */
bool holds_named_reference(tree type);

} // namespace g1wb

#endif
