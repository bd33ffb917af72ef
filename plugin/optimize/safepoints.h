/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a collection could happen. Barriers are removed, merged or delayed only between two such
   points; docs/soundness.md states the contract that this puts on a collector. */
#ifndef G1WB_OPTIMIZE_SAFEPOINTS_H
#define G1WB_OPTIMIZE_SAFEPOINTS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether this thread could collect, or let another thread do so, during STATEMENT. */
bool could_collect(gimple *statement);

/* For code whose barriers have been lowered, and a collector that stops a thread only in a call. */
bool is_call_that_could_collect(gimple *statement);
bool is_call_of_barrier(const gcall *call);

/* Gives each point of a function an epoch, a number that changes wherever a collection could
   happen:

     p = young(alloc());   // epoch 1
     p->left = a;          // epoch 1, so p is still young
     print(a);
     p->right = b;         // epoch 2

   If one point dominates another and both have the same epoch, no way between them
   could collect. */
class epoch_map {
public:
  explicit epoch_map(function *fun, bool (*is_safepoint)(gimple *) = could_collect);

  bool collects(basic_block block) const {
    return m_collects[block->index];
  }

  int at_start(basic_block block) const {
    return m_start[block->index];
  }
  int at_end(basic_block block) const {
    return m_collects[block->index] ? -1 - block->index : at_start(block);
  }

  int after(gimple *statement) const;

private:
  std::vector<int> m_start;
  std::vector<bool> m_collects;
  std::map<gimple *, int> m_after_collection; /* from the first one of each block on */
};

} // namespace g1wb

#endif
