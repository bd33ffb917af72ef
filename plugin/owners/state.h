/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the pointer to the G1WB_STATE for a hook. It is the only such pointer that the function
   has, as a parameter or from elsewhere. A helper that has none gets its callers'. */
#ifndef G1WB_OWNERS_STATE_H
#define G1WB_OWNERS_STATE_H

#include "owners/helpers.h"

namespace g1wb {

/* For one type of state. */
class state_finder {
public:
  state_finder(tree pointer_type, hidden_parameters *hidden)
      : m_type(pointer_type), m_hidden(hidden) {}

  /* The function that keeps the state from STATEMENT: FUN, or one that calls it. Null if the state
     can be had. All these questions must come before the functions change. */
  function *obstacle(function *fun, gimple *statement);

  /* Whether FUN has pointers to what may be different states. */
  bool has_several(function *fun);

  /* A GIMPLE value, for a statement with no obstacle. Code for edges is left pending on them. */
  tree value_at(function *fun, gimple *statement);

private:
  const std::vector<tree> &sources_in(function *fun);
  tree source_at(function *fun, gimple *statement);

  tree m_type;
  hidden_parameters *m_hidden;
  std::map<function *, std::vector<tree>> m_sources;
  std::map<gimple *, tree> m_source_at;
  std::map<tree, tree> m_copies;
  std::set<function *> m_supplied; /* helpers whose callers all have the state */
  std::map<function *, tree> m_parameters;
};

} // namespace g1wb

#endif
