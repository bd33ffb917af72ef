/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A buffer's home changes when it is given to an object:

     p = new_buffer();
     p[0] = v;           // in a new buffer
     t->items = p;       // runs the buffer hook
     p[1] = v;           // in t

   This finds what has happened to a pointer, and to the others into its buffer, before one use. */
#ifndef G1WB_OWNERS_HANDOVERS_H
#define G1WB_OWNERS_HANDOVERS_H

#include "base/gcc-api.h"

namespace g1wb {

/* The statements of each function must be numbered before any of this, and stay as they are. */
struct program_point {
  basic_block block;
  unsigned order;
};
program_point before(const gimple *statement);
program_point end_of(basic_block block);

struct handover {
  bool is_in_doubt;      /* the buffer may have been given to an object, but not certainly to one */
  gassign *giving_store; /* `t->items = p`, if it is the latest on every path here */
};

/* Whether the buffer that BASE, from base_of, leads into was given to an object before USE. */
handover latest_handover(tree base, program_point use);

/* Whether code that is not followed may have got the pointer, and given it to an object. */
bool has_escaped(tree base, program_point use);

/* Whether the pointer is ever stored into a member with no annotation, where no hook sees it. */
bool is_stored_unseen(tree base);

void forget_handovers();

} // namespace g1wb

#endif
