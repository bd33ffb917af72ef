/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A buffer can change its owner through another pointer than the one that is written through:

     p = t->items;
     u->items = t->items;   // a move
     t->items = NULL;
     p[0] = v;              // not in t

   Which buffer has moved is not known, so every pointer that lives across a move loses its owner.
 */
#ifndef G1WB_OWNERS_MOVES_H
#define G1WB_OWNERS_MOVES_H

#include "owners/handovers.h"

namespace g1wb {

/* Whether a move in FUN, or in a callee that can be seen, may come between the definition of BASE
   and USE. If a GIVING_STORE gave the buffer to an object, only what follows that counts. */
bool may_have_moved(function *fun, tree base, gimple *giving_store, program_point use);

void forget_moves();

} // namespace g1wb

#endif
