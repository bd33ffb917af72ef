/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a collection could happen. Barriers are removed, merged or delayed only between two such
   points; docs/internals/soundness.md states the contract that this puts on a collector. */
#ifndef G1WB_OPTIMIZE_SAFEPOINTS_H
#define G1WB_OPTIMIZE_SAFEPOINTS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether this thread could collect, or let another thread do so, during STATEMENT. */
bool could_collect(gimple *statement);

/* The statements of LOOP, if a barrier may wait for its end. Otherwise none. */
std::vector<gimple *> statements_of_quiet_loop(class loop *loop);

/* Gives each point of a function an epoch, a number that changes wherever a collection could
   happen:

     p = young(alloc());   // epoch 1
     p->left = a;          // epoch 1, so p is still young
     print(a);
     p->right = b;         // epoch 2

   If one point dominates another and both have the same epoch, no path between them could
   collect. */
class epoch_map {
public:
  explicit epoch_map(function *fun);

  int at_start(basic_block block) const {
    return m_start[block->index];
  }
  int at_end(basic_block block) const {
    return m_collects[block->index] ? -1 - block->index : at_start(block);
  }

  /* For a marker of any kind, or a PHI. */
  int at(gimple *statement) const;

private:
  std::vector<int> m_start;
  std::vector<bool> m_collects;
  std::map<gimple *, int> m_after_collection; /* markers after a safepoint in their block */
};

} // namespace g1wb

#endif
