/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a pointer to references is in danger at a sink. With `ref *slots`, and `n`
   pointing to a struct with references:

     struct node **p = &n->next;        warned about: a write waiting to happen
     library((void *)&n->next);         warned about: one slot goes out of sight
     library((long *)n);                warned about: a struct goes out of sight as words
     library((void *)slots);            quiet: that is how C passes whole things
     helper((void *)n);                 warned about if helper writes a slot with no barrier
     lengths = (unsigned *)&slots[k];   quiet: other data is carved from the same block
     ((size_t *)slots)[-1] = k;         quiet: a header */
#ifndef G1WB_ESCAPES_HAZARDS_H
#define G1WB_ESCAPES_HAZARDS_H

#include "escapes/pointer-uses.h"

namespace g1wb {

enum hazard { NO_HAZARD, PLAIN_WRITE, OTHER_HOOK_SET, UNTYPED_COPY };

hazard hazard_at(const sink &place, const use_finder &finder);

/* Whether, at some depth of pointers, a TO is a writable view of the slots of a FROM that has no
   barrier, or the hooks of another set. */
hazard hazard_of_conversion(tree from, tree to);

} // namespace g1wb

#endif
