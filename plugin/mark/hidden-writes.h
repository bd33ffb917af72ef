/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The assignments that can change a reference, though their types show no slot:

     number->value = 1.5     over a slot that the object had as another struct
     *to++ = *from++         of a reference, byte by byte; only under tag=bytes  */
#ifndef G1WB_MARK_HIDDEN_WRITES_H
#define G1WB_MARK_HIDDEN_WRITES_H

#include "mark/source-view.h"
#include "mark/write.h"

namespace g1wb {

/* WRITES has those that the types of ASSIGNMENT do show. */
void add_hidden_writes(gassign *assignment, const source_view &source, std::vector<write> *writes);

} // namespace g1wb

#endif
