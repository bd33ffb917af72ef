/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Carries the type of a writer's destination from the source to the tag pass.

   memcpy and the atomic builtins take `void *`, GCC folds casts as it parses, and GIMPLE keeps no
   pointer conversion. So casts to slots are shielded from folding, and each destination that holds
   references is passed in a temporary that records its type. */
#ifndef G1WB_DESTINATIONS_H
#define G1WB_DESTINATIONS_H

#include "gcc-api.h"

namespace g1wb {

struct destination {
  tree type;  /* holds references; void if it is unknown and may; null if it holds none */
  bool exact; /* the address is that of a TYPE, and not just of somewhere near one */
};

/* Hooks into the C front end's conversions. */
void shield_casts();

/* After each outermost function. */
void drop_shields();

extern const ggc_root_tab shield_roots[];

/* In the front end: gives the writer calls of FUNCTION their temporaries. */
void record_destinations(tree function);

/* In the front end: whether a write of SIZE bytes at POINTER has, or will get, such a record. */
bool is_known_destination(tree pointer, tree size);

/* In GIMPLE: what was recorded for a call's ARGUMENT. Each record can be taken once. */
destination take_destination(tree argument);

/* In the front end: the operands that POINTER is a conversion, an offset or a choice of. */
std::vector<tree> pointer_sources(tree pointer);

} // namespace g1wb

#endif
