/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the reference slots of a type are. */
#ifndef G1WB_TYPES_SLOTS_H
#define G1WB_TYPES_SLOTS_H

#include "base/gcc-api.h"

namespace g1wb {

struct slot_layout {
  bool holds_references;
  /* The slots within sizeof(type), as far as MANY_SLOTS. Counting never walks array elements. */
  unsigned count;
  bool in_union; /* some slot may hold another member's bits */
  bool packed;   /* some slot may be misaligned */
  bool flexible; /* more slots may follow sizeof(type) */
};

/* Copies of this many slots or more get one range barrier. */
const unsigned MANY_SLOTS = 9;

bool is_slot_type(const_tree type);

slot_layout layout_of(tree type);

inline bool holds_references(tree type) {
  return layout_of(type).holds_references;
}

/* Whether this unit has a type with a misaligned slot, which memory of unknown type may then be. */
void note_misaligned_slots();
bool unit_has_misaligned_slots();

struct slot {
  HOST_WIDE_INT offset;
  tree type;
  std::string path; /* from the whole to this slot, as in ".pair[1]" */
  bool in_union;
};

/* The slots that overlap SIZE bytes at OFFSET in an object of TYPE, as far as MANY_SLOTS of them.
   An object whose slots have no fixed positions gives MANY_SLOTS placeholders. */
std::vector<slot> slots_within(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size);

/* Appends one type for each member of TYPE that is a slot or an array of them. */
void list_slot_types(tree type, std::vector<tree> *types);

/* Whether a slot of TYPE may overlap SIZE bytes at OFFSET. */
bool overlaps_slot(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size);

/* The innermost union around LVALUE whose slots it may overlap, or null. */
tree overlapped_union(tree lvalue);

} // namespace g1wb

#endif
