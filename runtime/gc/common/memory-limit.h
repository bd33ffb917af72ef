/* SPDX-License-Identifier: MIT */
/* How much memory the system lets this process use. */
#ifndef G1WB_GC_MEMORY_LIMIT_H
#define G1WB_GC_MEMORY_LIMIT_H

#include "state.h"

/* The machine's memory, or if that is less, what a heap may take of the cgroup's limit. */
uint64_t memory_at_hand(void);

#endif
