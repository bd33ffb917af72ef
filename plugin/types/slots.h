/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the reference slots of a type are. */
#ifndef G1WB_TYPES_SLOTS_H
#define G1WB_TYPES_SLOTS_H

#include "types/annotations.h"

namespace g1wb {

struct slot_layout {
  bool holds_references;
  /* How many slots lie within sizeof(type). Counting stops at MANY_SLOTS. */
  unsigned count;
  bool in_union; /* some slot may hold another member's bits */
  bool packed;   /* some slot may be misaligned */
  bool flexible; /* it ends in `ref items[]`, so slots may follow sizeof(type) */
};

/* Copies of this many slots or more get one range barrier. */
const unsigned MANY_SLOTS = 9;

slot_layout layout_of(tree type);

/* After the annotations of a complete type have changed. */
void forget_layouts();

inline bool holds_references(tree type) {
  return layout_of(type).holds_references;
}

/* Whether any type in this unit has a misaligned slot. If one has, memory of unknown type may hold
   such an object, and a barrier cannot look at aligned words only. */
void note_misaligned_slots();
bool unit_has_misaligned_slots();

/* The element of an array or a vector. In `value __attribute__((vector_size(16)))` GCC moves the
   annotation of `value` to the vector, and this gives it back. */
tree element_of(tree type);

struct slot {
  HOST_WIDE_INT offset;
  tree type;
  std::string path; /* from the whole to this slot, as in ".pair[1]" */
  bool in_union;
};

/* The slots that overlap SIZE bytes at OFFSET in an object of TYPE. A result of MANY_SLOTS entries
   means only "too many, or at no fixed positions", and its entries are not to be used. */
std::vector<slot> slots_within(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size);

/* Appends one type for each member of TYPE that is a slot or an array of them. */
void list_slot_types(tree type, std::vector<tree> *types);

/* Whether a slot of TYPE may overlap SIZE bytes at OFFSET. */
bool overlaps_slot(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size);

/* The innermost union in which LVALUE may share its bytes with a slot, or null. For
   `union { ref r; long n; } u`, it gives that union for `u.n`. */
tree overlapped_union(tree lvalue);

} // namespace g1wb

#endif
