/* SPDX-License-Identifier: MIT */
/* The runtime's half of the pre-write barrier. */
#ifndef G1WB_BARRIER_RUNTIME_MARKING_H
#define G1WB_BARRIER_RUNTIME_MARKING_H

/* Under the lock. Ends marking, if it is active, and discards what was logged. */
void g1wb_marking_end(void);

#endif
