/* SPDX-License-Identifier: MIT */
/* The runtime's one lock. Only slow paths take it, and no visitor or callback runs under it. */
#ifndef G1WB_LOCK_H
#define G1WB_LOCK_H

void g1wb_lock(void);
void g1wb_unlock(void);

/* With the lock held: sleeps until g1wb_notify. It is not a cancellation point. */
void g1wb_wait(void);
void g1wb_notify(void);

/* In a forked child, whose parent held the lock across the fork: forgets the sleepers. */
void g1wb_lock_forget_waiters(void);

#endif
