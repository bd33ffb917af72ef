/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Divides a write into its slots, so that each can have a barrier and a name of its own. Each
   function gives none if there are many slots, or if the write covers only part of one. */
#ifndef G1WB_MARK_WRITTEN_SLOTS_H
#define G1WB_MARK_WRITTEN_SLOTS_H

#include "mark/source-view.h"
#include "mark/write.h"

namespace g1wb {

struct written_slot {
  tree type;
  HOST_WIDE_INT offset; /* from the write's first byte */
  site where;           /* "pair->second" in `*pair = *other` */
};

/* The slots of a write that stays within one object that is certainly there. */
std::vector<written_slot> certain_slots(const write &store, const source_view &source);

/* The slots if the write's pointer is taken to point into an array, as `pairs` in
   memcpy(pairs, from, 2 * sizeof *pairs). */
std::vector<written_slot> slots_as_array(const write &store, const source_view &source);

} // namespace g1wb

#endif
