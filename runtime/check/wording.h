/* SPDX-License-Identifier: MIT */
/* Writes a finding to the log, as text, JSON or SARIF. This needs the lock. */
#ifndef G1WB_CHECK_WORDING_H
#define G1WB_CHECK_WORDING_H

#include "epoch.h"
#include "frames.h"

struct finding {
  const struct obligation *obligation;
  const struct block *owner;
  const char *value_kind; /* null if it is no known object */
  struct frame store;
  unsigned column;
  struct frame innermost; /* the same from the debug information, which has the whole path */
  const char *script;     /* null if unknown */
  int script_line;
  frame_list callers, collection, early_barrier;
};

/* KEY is the same in every process. False if another has given that to the supervisor. */
bool write_finding(const struct finding *finding, uint64_t key);

/* A note on the thread's latest finding, which had that KEY. */
void write_late_barrier(const frame_list *frames, uint64_t key);

#endif
