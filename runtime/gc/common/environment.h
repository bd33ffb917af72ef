/* SPDX-License-Identifier: MIT */
/* G1WB_GC_OPTIONS and G1WB_GC_DEBUG, which win over the program's configuration. */
#ifndef G1WB_GC_ENVIRONMENT_H
#define G1WB_GC_ENVIRONMENT_H

#include "state.h"

/* Changes `config`. False if a variable is bad, which it has then explained. */
bool read_environment(void);

#endif
