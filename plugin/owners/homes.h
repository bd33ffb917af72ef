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
  tree root;
  program_point point;
  gimple *gift; /* the latest of the root, or null */
  gcall *call;  /* that passes it to a parameter, or null */

  /* The possible homes, once the graph is solved. */
  unsigned homes() const;

  /* Whether a new buffer is new no more here, since it may have been given away. */
  bool ends_newness() const;

  /* Whether a buffer of an object may have gone to another one by now. */
  bool ends_ownership() const;

private:
  mutable int m_is_exposed = -1, m_has_moved = -1; /* not asked yet */
};

/* The definition of a pointer, or the gift that changed its home. */
struct home_node {
  function *fun;
  step made;
  tree root;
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
  home_node *node_for(function *fun, tree root, const handover &latest);
  void add_inputs(home_node *node);

  std::vector<std::unique_ptr<home_node>> m_nodes;
  size_t m_linked = 0; /* so many have their inputs */
  std::map<const void *, home_node *> m_known;
};

/* Where the pointer of USE lost its owner, or UNKNOWN_LOCATION. */
location_t where_owner_is_lost(const home_use &use);

} // namespace g1wb

#endif
