/* SPDX-License-Identifier: MIT */
/* The runtime's half of the post-write barrier. */
#ifndef G1WB_POST_H
#define G1WB_POST_H

#include "queue.h"

/* Under the lock. */
extern struct g1wb_backlog g1wb_card_backlog;

/* Some dirty card of an old region may be in no queue (invariant LOGGED). It is cleared under the
   lock. */
extern atomic_bool g1wb_sweep_needed;

/* Under the lock. Forgets the cards and the backlog limit, for a new heap or for none. */
void g1wb_post_reset(size_t backlog_bound);

#endif
