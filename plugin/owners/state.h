/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the pointer to the G1WB_STATE for a hook. It is the only such pointer that the function
   has, as a parameter or from elsewhere. A helper that has none gets its callers'.

   A variable in memory is read at the store, as a call by hand would read it. `parser->vm` is not,
   since `parser` may have been freed by then. There the latest load counts. */
#ifndef G1WB_OWNERS_STATE_H
#define G1WB_OWNERS_STATE_H

#include "owners/helpers.h"

namespace g1wb {

/* For one type of state. */
class state_finder {
public:
  state_finder(tree pointer_type, hidden_parameters *hidden)
      : m_type(pointer_type), m_hidden(hidden) {}

  /* The function that lacks a single state for STATEMENT: FUN, or one that calls it. Null if the
     state can be had. All these questions must come before the functions change. */
  function *obstacle(function *fun, gimple *statement);

  /* Whether FUN has pointers to what may be different states. */
  bool has_several(function *fun);

  /* A GIMPLE value, for a statement with no obstacle. Code for edges is left pending on them. */
  tree value_at(function *fun, gimple *statement);

private:
  /* Where one function gets its pointers to the state. */
  struct sources {
    std::vector<tree> all; /* parameters, addresses, and SSA names that are no copy of another */
    bool are_several = false;
    std::map<basic_block, std::vector<tree>> defined_in; /* the SSA names, by block and in order */
    std::vector<basic_block> dominators;                 /* by the index of a block */
  };

  const sources &sources_in(function *fun);
  void list_sources(function *fun, sources *found) const;
  tree source_at(function *fun, gimple *statement);

  tree m_type;
  hidden_parameters *m_hidden;
  std::map<function *, sources> m_sources;
  std::map<gimple *, tree> m_source_at;
  std::map<tree, tree> m_copies;
  std::set<function *> m_supplied; /* helpers whose callers all have the state */
  std::map<function *, tree> m_parameters;
};

} // namespace g1wb

#endif
