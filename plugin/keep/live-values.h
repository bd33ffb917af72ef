/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calls that could collect, and the values that are in use across each. */
#ifndef G1WB_KEEP_LIVE_VALUES_H
#define G1WB_KEEP_LIVE_VALUES_H

#include "base/gcc-api.h"

namespace g1wb {

/* Barriers have been lowered by now, so their calls must be told from the program's by name. */
bool is_call_of_barrier(const gcall *call);
bool is_call_that_could_collect(gimple *statement);

class live_values {
public:
  /* FUN's statements are numbered. */
  explicit live_values(function *fun);

  /* Only the names that are added are looked at. */
  void add(tree name);

  /* The names that are defined before CALL and used after it. CALL may also be a clobber. */
  const std::vector<tree> &across(gimple *call) {
    return m_across[call];
  }

  bool may_collect_from(basic_block block) const {
    return m_leads_to_call[block->index];
  }

private:
  std::vector<std::vector<gimple *>> m_calls; /* of each block, with the ends of scopes */
  std::vector<bool> m_leads_to_call;
  std::map<gimple *, std::vector<tree>> m_across;
};

} // namespace g1wb

#endif
