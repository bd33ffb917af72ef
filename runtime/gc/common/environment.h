/* SPDX-License-Identifier: MIT */
/* G1WB_GC_OPTIONS and G1WB_GC_DEBUG, which win over the program's configuration. */
#ifndef G1WB_GC_ENVIRONMENT_H
#define G1WB_GC_ENVIRONMENT_H

#include "state.h"

#include <limits.h>

/* From `trace_events=`, made absolute; or empty. */
extern INTERNAL char trace_path[PATH_MAX];

/* From `threads=`, or negative. */
extern INTERNAL int given_threads;

/* From `pause_goal=`, in nanoseconds; or 0. */
extern INTERNAL uint64_t given_pause_goal;

static inline uint64_t pause_goal(void) {
  return given_pause_goal ? given_pause_goal : 2000000;
}

/* How many bytes of objects and cards a pause may scan even on a slow machine: one in 2 ns. */
static inline size_t bytes_per_pause(void) {
  return (size_t)MIN(MAX(pause_goal() / 2, 512), 64 << 20);
}

/* Changes `config`. False if a variable is bad, which it has then explained. */
bool read_environment(void);

#endif
