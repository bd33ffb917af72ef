/* SPDX-License-Identifier: MIT */
/* G1WB_GC_OPTIONS and G1WB_GC_DEBUG, which win over the program's configuration. */
#ifndef G1WB_GC_ENVIRONMENT_H
#define G1WB_GC_ENVIRONMENT_H

#include "state.h"

#include <limits.h>

/* From `trace_events=`, made absolute; or empty. */
extern INTERNAL char trace_path[PATH_MAX];

/* Changes `config`. False if a variable is bad, which it has then explained. */
bool read_environment(void);

#endif
