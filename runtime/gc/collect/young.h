/* SPDX-License-Identifier: MIT */
/* Collections of the nursery. Every young object that survives one becomes old. The world is
   stopped. */
#ifndef G1WB_GC_YOUNG_H
#define G1WB_GC_YOUNG_H

#include "gc/heap/cards.h"

/* Each takes the dirty cards, and leaves them in the state TAKEN. */

/* With MAY_COPY it empties the young regions in which little survives. Returns the survivors' size.
 */
size_t collect_young(enum card_state taken, bool may_copy);

/* Makes every young object old where it is, dead or alive, without tracing any. */
void promote_all(enum card_state taken);

/* Right after a marking: empties the candidates, by collecting them as if they were young. Says
   whether any were left. */
bool collect_candidates(void);

#endif
