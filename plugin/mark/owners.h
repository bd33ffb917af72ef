/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the collected object that a write goes into, where the write's own expression shows it.
   owners/ follows the other addresses back to theirs. */
#ifndef G1WB_MARK_OWNERS_H
#define G1WB_MARK_OWNERS_H

#include "mark/write.h"

namespace g1wb {

/* The address of the G1WB_OBJECT that STORE stays within, or null if that is not certain:

     t->fields[i] = v                t
     memcpy(t, from, sizeof *t)      t
     t->array[i] = v                 null, if `array` is a pointer
     *slot = v                       null  */
tree certain_owner(const write &store);

} // namespace g1wb

#endif
