/* SPDX-License-Identifier: MIT */
/* What the checker says at exit, so that a run that checked nothing does not pass for a clean one.
   The functions need the lock. */
#ifndef G1WB_CHECK_SUMMARY_H
#define G1WB_CHECK_SUMMARY_H

#include "common.h"

/* The child of a fork answers only for itself. */
void forget_summary(void);

/* Whether the run is to say so if this process never concludes. */
void expect_conclusion(bool is_expected);

/* Under halt_on_error it does not return. */
void count_finding(void);

/* WHY follows "N stores to MEMBER at FILE:LINE", and must stay valid. */
void count_unchecked_store(const site *site, const char *why);

void note_large_block(void);
void note_stop(const char *reason);

/* Prints the summary and the coverage. If the process has failed, it does not return. */
void conclude(void);

#endif
