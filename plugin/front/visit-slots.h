/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the code of G1WB_VISIT_SLOTS. With `struct node { long tag; ref next; ref items[20]; }
   *n`, G1WB_VISIT_SLOTS(n, visit, data) becomes:

     visit((void **)&n->next, data);
     for (i = 0; i < 20; i++)
       visit((void **)&n->items[i], data);  */
#ifndef G1WB_FRONT_VISIT_SLOTS_H
#define G1WB_FRONT_VISIT_SLOTS_H

#include "base/gcc-api.h"

namespace g1wb {

void expand_slot_visits(tree function);

} // namespace g1wb

#endif
