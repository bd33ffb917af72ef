/* SPDX-License-Identifier: MIT */
/* Moves objects, after a walk has found every edge into their regions. The world is stopped.

   The walk notes the slots that lead there, and pins what an ambiguous word leads to. The other
   objects that begin in one block then move together, and close up. So an object's new address
   follows from its block's destination and the bits before it, and no header is overwritten. */
#ifndef G1WB_GC_MOVES_H
#define G1WB_GC_MOVES_H

#include "pile.h"

/* Before the walk. For a YOUNG one, the region's old objects stay. */
void allow_moves(struct region *region, enum generation generation);

/* After it: this region's objects stay after all. */
void cancel_moves(struct region *region);

/* The same for the whole nursery, after a walk that was given up. */
void cancel_all_moves(void);

/* Empties the nursery's regions that may move into other holes, as far as there is room. */
void evacuate(void);

/* Slides the objects of all such regions down the heap. That needs no free room. */
void slide(void);

#endif
