/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The graph through which homes flow to the stores of a unit, within functions and into helpers. */
#ifndef G1WB_OWNERS_HOMES_H
#define G1WB_OWNERS_HOMES_H

#include "owners/handovers.h"
#include "owners/steps.h"

namespace g1wb {

struct home_node;

/* One use of a pointer. */
struct home_use {
  home_node *source;
  tree base; /* from base_of */
  program_point point;
  gimple *giving_store; /* the `t->items = p` that last gave this buffer to an object, or null */
  gcall *call;          /* the call, if the use is an argument; else null */

  /* The possible homes, once the graph is solved. */
  unsigned homes() const;

  /* Whether a new buffer may have escaped by now, so that some object may own it. */
  bool ends_newness() const;

  /* Whether a buffer of an object may have gone to another one by now. */
  bool ends_ownership() const;

private:
  mutable int m_has_escaped = -1, m_has_moved = -1; /* -1 until asked */
};

/* The definition of a pointer, or the store that gave its buffer to an object. */
struct home_node {
  function *fun;
  step made;
  tree base;         /* from base_of */
  gimple *statement; /* that `made` describes; null for a parameter or a constant */
  bool is_of_helper; /* for a PARAMETER */

  /* The holder for OWNED, the arguments of the PHI for MERGE, and the calls for PARAMETER. */
  std::vector<home_use> inputs;
  unsigned homes;
};

class home_graph {
public:
  home_graph();
  ~home_graph();

  /* Adds the use of POINTER in a STATEMENT of FUN, and all that flows there. */
  home_use add_use(function *fun, tree pointer, gimple *statement);

  /* After this, the functions may change. */
  void solve();

  const std::vector<std::unique_ptr<home_node>> &nodes() const {
    return m_nodes;
  }

private:
  home_use use_of(function *fun, tree pointer, program_point point);
  home_node *node_for(function *fun, tree base, const handover &latest);
  void add_inputs(home_node *node);

  std::vector<std::unique_ptr<home_node>> m_nodes;
  size_t m_nodes_with_inputs = 0;
  std::map<const void *, home_node *> m_known;
};

/* Where the pointer of USE lost its owner, or UNKNOWN_LOCATION. */
location_t where_owner_is_lost(const home_use &use);

} // namespace g1wb

#endif
