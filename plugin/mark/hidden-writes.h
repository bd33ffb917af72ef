/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The writes that can change a reference, though their types show no slot:

     number->value = 1.5     over a slot that the object had as another struct
     parse(&number->value)   the same, by a function that knows nothing of the struct
     *to++ = *from++         of a reference, byte by byte; only under tag=bytes  */
#ifndef G1WB_MARK_HIDDEN_WRITES_H
#define G1WB_MARK_HIDDEN_WRITES_H

#include "mark/source-view.h"
#include "mark/write.h"

namespace g1wb {

/* Appends to WRITES, which has the writes that LVALUE's type shows. VALUE may be null. */
void add_hidden_write(tree lvalue, tree value, const source_view &source,
                      std::vector<write> *writes);

/* Appends the hidden writes that CALL may make through arguments that WRITES does not cover. */
void add_hidden_writes_of_call(gcall *call, const source_view &source, std::vector<write> *writes);

} // namespace g1wb

#endif
