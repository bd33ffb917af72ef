/* SPDX-License-Identifier: MIT */
/* Tells of each pause: on stderr under G1WB_GC_LOG, and as trace events. This needs the heap's
 * lock. */
#ifndef G1WB_GC_PAUSE_LOG_H
#define G1WB_GC_PAUSE_LOG_H

#include "gc/common/state.h"

struct pause_record {
  const char *name;
  uint64_t start, length; /* in nanoseconds */
  size_t used_before, used_after, copied_bytes, cards;
};

/* Makes the file that G1WB_GC_OPTIONS names, if any. False if that fails, which it then explains.
 */
bool open_trace_file(void);

/* In the child of a fork, which gets a file of its own. */
void forget_trace_file(void);

void log_pause(const struct pause_record *pause);

#endif
