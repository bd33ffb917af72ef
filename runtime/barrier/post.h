/* SPDX-License-Identifier: MIT */
/* The runtime's half of the post-write barrier. */
#ifndef G1WB_BARRIER_POST_H
#define G1WB_BARRIER_POST_H

#include <stddef.h>

/* Under the lock. Forgets the cards and the backlog limit, for a new heap or for none. */
void g1wb_post_reset(size_t backlog_bound);

#endif
