/* SPDX-License-Identifier: MIT */
/* The heap's beginning. */
#ifndef G1WB_GC_STARTUP_H
#define G1WB_GC_STARTUP_H

/* For the first allocation. If there is no memory, has_started stays false. It aborts at a mistake
   in the build or the environment. */
void start_by_default(void);

#endif
