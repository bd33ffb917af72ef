/* SPDX-License-Identifier: MIT */
/* Follows the edges on cards. It looks only at objects that the walk need not scan by itself. */
#ifndef G1WB_GC_WRITTEN_H
#define G1WB_GC_WRITTEN_H

#include "worker.h"

/* The world is stopped. From now on, the walk's work includes every card that is in the state
   WANTED, which then becomes TAKEN. */
void search_cards(struct walk *walk, enum card_state wanted, enum card_state taken);

/* Scans some of those. False if the search is over. */
bool reach_from_cards(struct worker *worker);

#endif
