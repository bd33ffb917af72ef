/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which functions can be forced to return, and what the front end notes for their checks. */
#ifndef G1WB_EARLYRET_ELIGIBILITY_H
#define G1WB_EARLYRET_ELIGIBILITY_H

#include "base/gcc-api.h"

namespace g1wb {

/* The name of a label that stands before the declaration of a variable with a cleanup. */
const char ACQUISITION[] = "g1wb.acquisition";

/* The G1WB_RETURN_* bits of the requests that a function of return type TYPE takes. */
int accepted_requests(tree type);

/* Whether CALL is more than inline code, and returns. */
bool is_real_call(const gcall *call);

/* Whether the `earlyret` argument is other than `off`, and whether it is `all`. */
bool earlyret_is_on();
bool earlyret_is_for_all();

bool gets_checks(tree function);

/* Reports an error if FUNCTION is annotated and cannot be supported. */
void check_earlyret_annotation(tree function);

/* Puts an ACQUISITION label wherever a variable with a cleanup is initialised. */
void mark_acquisitions(tree function);

/* Whether CALLEE becomes inline code, as __builtin_expect and __sync_fetch_and_add do. */
bool is_inline_builtin(tree callee);

} // namespace g1wb

#endif
