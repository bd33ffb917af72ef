/* SPDX-License-Identifier: MIT */
/* What the checker says at exit, so that a run that checked nothing does not pass for a clean one.
   The functions need the lock. */
#ifndef G1WB_CHECK_SUMMARY_H
#define G1WB_CHECK_SUMMARY_H

#include "common.h"

extern INTERNAL struct summary {
  _Atomic bool has_seen_barrier, has_seen_epoch_end;
  bool has_seen_object, has_missed_large_block;
  size_t finding_count; /* of this process, and not its parent's */
} summary;

/* Under halt_on_error it does not return. */
void count_finding(void);

void count_unchecked_store(const site *site);

/* Prints the summary and the coverage. With a finding it does not return. */
void conclude(const char *stop_reason);

#endif
