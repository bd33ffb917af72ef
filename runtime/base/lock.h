/* SPDX-License-Identifier: MIT */
/* The runtime's one lock. Only slow paths take it. No visitor or callback runs under it, and nor do
   malloc and free: an allocator's fork handler may hold its own locks while ours waits for this. */
#ifndef G1WB_BASE_LOCK_H
#define G1WB_BASE_LOCK_H

void g1wb_lock(void);
void g1wb_unlock(void);

/* With the lock held: sleeps until g1wb_notify. It is not a cancellation point. */
void g1wb_wait(void);
void g1wb_notify(void);

/* With the lock held: has g1wb_unlock free a block, which must have room for a pointer. */
void g1wb_free_later(void *block);

/* In a fork handler: lets go of the lock, and frees nothing. */
void g1wb_unlock_after_fork(void);

/* In a forked child, whose parent held the lock across the fork: forgets the sleepers. */
void g1wb_lock_forget_waiters(void);

#endif
