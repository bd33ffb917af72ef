/* SPDX-License-Identifier: MIT */
/* How much of the machine the system lets this process use. Both call malloc. */
#ifndef G1WB_GC_ALLOWANCE_H
#define G1WB_GC_ALLOWANCE_H

#include "state.h"

/* The machine's memory, or if that is less, what a heap may take of the cgroup's limit. */
uint64_t memory_at_hand(void);

/* How many processors the cgroup's quota keeps busy, rounded down. */
uint64_t processors_in_quota(void);

#endif
