/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What G1WB_ROOTS pointers mean beyond hook markers: for the markers of a card barrier, for helpers
   that have no hidden parameter, and for callers that break the promise. */
#ifndef G1WB_OWNERS_ROOTS_H
#define G1WB_OWNERS_ROOTS_H

#include "mark/marker.h"
#include "owners/homes.h"

namespace g1wb {

class roots_users {
public:
  explicit roots_users(home_graph *graph) : m_graph(graph) {}

  /* Before the graph is solved. */
  void add(function *fun);

  /* After it, and before any function changes. */
  void judge();

  void apply();

private:
  struct card_site {
    function *fun;
    marker barrier;
    home_use use;
  };
  struct promise { /* an argument for a G1WB_ROOTS parameter */
    gcall *call;
    unsigned index;
    home_use use;
  };
  struct roots_argument {
    function *caller;
    gcall *call;
    unsigned index;
  };

  home_graph *m_graph;
  std::vector<card_site> m_card_sites;
  std::vector<promise> m_promises;
  std::vector<roots_argument> m_arguments;
};

} // namespace g1wb

#endif
