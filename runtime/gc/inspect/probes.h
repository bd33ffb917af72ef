/* SPDX-License-Identifier: MIT */
/* Switches on the probes that plugin/keep/probes.h describes. */
#ifndef G1WB_GC_PROBES_H
#define G1WB_GC_PROBES_H

#include "gc/common/state.h"

/* In the program or library that has this ADDRESS, or with null in all. */
void switch_probes_on(const void *address);

#endif
