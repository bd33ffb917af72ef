/* SPDX-License-Identifier: MIT */
/* Gathers what the user is told of a missing barrier, unless it is suppressed or known. All of this
   needs the lock. */
#ifndef G1WB_CHECK_FINDINGS_H
#define G1WB_CHECK_FINDINGS_H

#include "epoch.h"

/* Whether a store with this site and stack has been reported or suppressed. */
bool is_known_finding(const struct obligation *obligation);

/* Call it where the epoch ends, since it shows that place too. */
void report_finding(struct epoch *epoch, const struct obligation *obligation);

/* BARRIER is for the thread's latest finding. */
void report_late_barrier(struct epoch *epoch, const struct barrier *barrier);

#endif
