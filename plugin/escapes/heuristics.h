/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges what is done through a pointer to references after it has lost their type. C code casts
   pointers all the time for good reasons, so these are heuristics. With `ref *slots`, and `n`
   pointing to a struct with references:

     struct node **p = &n->next;        warned about: a write is likely to follow
     library((void *)&n->next);         warned about: one slot goes out of sight
     library((long *)n);                warned about: a struct goes out of sight as words
     library((void *)slots);            quiet: that is how C passes whole things
     helper((void *)n);                 warned about if helper writes a slot with no barrier
     lengths = (unsigned *)&slots[k];   quiet: other data is carved from the same block
     ((size_t *)slots)[-1] = k;         quiet: a header  */
#ifndef G1WB_ESCAPES_HEURISTICS_H
#define G1WB_ESCAPES_HEURISTICS_H

#include "escapes/conversions.h"
#include "escapes/sinks.h"

namespace g1wb {

/* POINTER points to a FROM, which is a slot or holds some. It gets to PLACE moved by SHIFT, and
   USES are made of it from there. */
hazard judge_reference_pointer(tree pointer, tree from, displacement shift, const sink &place,
                               const std::vector<use> &uses);

} // namespace g1wb

#endif
