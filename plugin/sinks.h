/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where pointers flow in a function's GENERIC, and whether they are written through. */
#ifndef G1WB_SINKS_H
#define G1WB_SINKS_H

#include "gcc-api.h"

namespace g1wb {

/* A place that a pointer flows into, and may be written through from. */
struct sink {
  location_t location;
  tree value;
  tree type;     /* the pointer's type there */
  tree receiver; /* the local variable or parameter that gets it, if that is known */
  bool written;  /* the write is right here */
};

std::vector<sink> sinks_of(tree function);
std::vector<sink> sinks_of_initialiser(tree variable);

/* Ordered from harmless to harmful. */
enum fate { ONLY_READ, OUT_OF_SIGHT, WRITTEN_PLAINLY };

/* Follows the pointer through local variables, and into the functions defined so far. Writes that
   get a barrier do not count. */
fate fate_of(const sink &place);

} // namespace g1wb

#endif
