/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a kind of barrier builds with. One builder serves one side of one write. It gives the kind
   the operands of the write, and puts the kind's code before or after the statement. All trees are
   GENERIC. */
#ifndef G1WB_MARK_BARRIER_BUILDER_H
#define G1WB_MARK_BARRIER_BUILDER_H

#include "base/insertion.h"
#include "mark/written-slots.h"

namespace g1wb {

class barrier_builder {
public:
  barrier_builder(const write &store, barrier_side side, const source_view &source,
                  insertion *around);

  const write &store;
  const barrier_side side;
  const source_view &source;

  /* The first byte, and one slot, as `void *`. */
  tree address() const {
    return m_address;
  }
  tree address_of(const written_slot &slot) const;

  /* What SLOT holds on this side of the write: its old value before, and its new one after. */
  tree value_of(const written_slot &slot);

  /* VALUE as it was before the statement. Take store.size and store.owner through this, since the
     statement may change the variables that they are made of. An asm with two outputs does that. */
  tree snapshot(tree value) {
    return m_around->snapshot(value);
  }

  /* Whether a slot that the write touches may begin at any byte. */
  bool is_misaligned() const;

  /* Runs CODE on this side of the write. For a write that may not happen, such as a
     compare-and-swap, the code after it runs only if it did. */
  void add(tree code);

  /* Runs CODE, if there is any, before the write whatever the side is. */
  void add_before(tree code);

private:
  tree guarded(tree code);
  tree write_happened();

  insertion *m_around;
  tree m_address;
};

} // namespace g1wb

#endif
