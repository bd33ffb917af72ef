/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a description tells the checker about the runtime's types and functions. */
#ifndef G1WB_TYPES_DESCRIPTION_H
#define G1WB_TYPES_DESCRIPTION_H

#include "base/verdict.h"

namespace g1wb {

void register_observer_attributes(void *, void *);

/* Coverage is to list the stores to this type or member. False for a type it cannot name. */
bool note_covered(tree type_or_member);

/* Stores are not to be checked: to this member, or to each member of this struct; in these files.
 */
bool note_ignored(tree member_or_struct);
void note_ignored_files(const std::string &name);

/* For a typedef, or a pointer to a struct. False for another type. */
bool note_returned_to_host(tree type);
bool may_be_called_by_host(tree function);

/* Whether NAME fits one of the PATTERNS, which have spaces between them, and none that has a `!`.
 */
bool matches_patterns(const char *name, const std::string &patterns);

/* The name of one function and no headers, or patterns for both. */
struct observed {
  std::string names, headers;
};
observed observed_by(tree observer);

/* The functions that are to run on this SIDE of each call of CALLEE. */
std::vector<tree> observers_of(tree callee, barrier_side side);
bool is_observer(tree function);

/* Whether FUNCTION is the description's own code, or that of <g1wb/check.h>. */
bool is_of_description(tree function);

/* Right after parsing: ignores FUNCTION if it is of the description or of an ignored file. */
void apply_ignored_files(tree function);
bool is_ignored_function(tree function);

/* Whether LVALUE is, or is part of, a member that was given to note_ignored or note_covered. */
bool is_ignored_member(tree lvalue);
bool is_covered_member(tree lvalue);

/* Whether TYPE is or holds one of the named types of reference. True if none are named. */
bool holds_named_reference(tree type);

/* The unit has not included the description, so none of its types is the runtime's. */
void note_unit_apart_from_runtime();

} // namespace g1wb

#endif
