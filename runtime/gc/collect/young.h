/* SPDX-License-Identifier: MIT */
/* Collections of the nursery. The world is stopped. */
#ifndef G1WB_GC_YOUNG_H
#define G1WB_GC_YOUNG_H

#include "gc/trace/walk.h"

/* Each takes the dirty cards, and leaves them in the state TAKEN. */

struct young_outcome {
  bool is_complete; /* if not, it has promoted all */
  bool are_young;   /* the survivors, still */
  size_t surviving_bytes, scanned_bytes, cards;
  uint64_t time; /* without that for the roots */
};

/* If TAKEN is DIRTY, the survivors may stay young; otherwise they become old. If it finds them
   within MOST_COPIED_BYTES, it then empties the young regions in which little survives. It gives up
   when it has scanned the LIMIT's bytes, and taken as long as its deadline says, counted from now.
 */
struct young_outcome collect_young(enum card_state taken, size_t most_copied_bytes,
                                   struct limit limit);

/* Makes every young object old where it is, dead or alive, without tracing any. */
void promote_all(enum card_state taken);

/* Right after a marking: empties the candidates, by collecting them as if they were young. Says
   whether any were left. */
bool collect_candidates(void);

#endif
