/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks every question first and changes the functions afterwards, since the answers rest on the
   numbering of statements. */
#include "owners/resolve.h"

#include "base/function-scope.h"
#include "mark/marker.h"
#include "owners/home-words.h"
#include "owners/needs.h"
#include "owners/roots.h"
#include "owners/state.h"

namespace g1wb {

namespace {

struct hook_site {
  function *fun;
  hook_marker marker;
  home_use use; /* with no source if the store's own expression showed the owner */
  reason why;
  state_finder *state; /* null if the hooks take none, or look it up */
};

/* The type of the state that the marker's hooks take, or null. */
tree state_type(const hook_marker &marker) {
  for (const hook_function &called : functions_called(marker.plan().slots, marker.homes))
    if (called.takes_state)
      return TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(called.decl)));
  return NULL_TREE;
}

class owner_pass {
public:
  void run();

private:
  void judge(hook_site *site);
  void apply(hook_site *site);

  home_graph m_graph;
  hidden_parameters m_hidden;
  home_words m_words{&m_hidden};
  std::map<tree, state_finder> m_states;
};

void owner_pass::judge(hook_site *site) {
  function_scope scope(site->fun);
  hook_marker &marker = site->marker;
  if (site->use.source) {
    /* `(ref *)0 + n` is an address like any other. */
    unsigned homes = site->use.homes();
    marker.homes = homes == IN_NOTHING ? unsigned(IN_UNKNOWN) : homes & ~IN_NOTHING;
  }
  if (!homes_with_barrier(marker.plan().slots.hook, marker.homes)) {
    site->why = reason_for_no_hook(marker.homes);
    return;
  }
  if (!check_hooks(marker, site->use)) {
    site->why = SUPPRESSED_NO_HOOK;
    return;
  }
  tree type = state_type(marker);
  if (!type)
    return;
  state_finder &finder =
      m_states.emplace(pointee_identity(type), state_finder(type, &m_hidden)).first->second;
  function *obstacle = finder.obstacle(site->fun, marker.statement);
  if (!obstacle)
    site->state = &finder;
  else if (!check_state_lookup(marker, obstacle->decl, finder.has_several(obstacle)))
    site->why = SUPPRESSED_NO_HOOK;
}

void owner_pass::apply(hook_site *site) {
  function_scope scope(site->fun);
  hook_marker &marker = site->marker;
  bool needs_word =
      marker.plan().slots.hook.takes_owner || marker.homes & (IN_AUTOMATIC | IN_ROOTS);
  if (!needs_word)
    marker.homes = IN_UNKNOWN;
  else if (site->use.source)
    marker.home = m_words.word_for(site->use, marker.statement);
  if (site->state)
    marker.state = site->state->value_at(site->fun, marker.statement);
  update_hook_marker(marker);
}

void owner_pass::run() {
  std::vector<hook_site> sites;
  roots_users roots(&m_graph);
  for (function *fun : functions_in_ssa()) {
    for (const hook_marker &marker : hook_markers_in(fun))
      sites.push_back({fun, marker,
                       marker.homes == IN_OBJECT
                           ? home_use()
                           : m_graph.add_use(fun, marker.address, marker.statement),
                       NEEDS_BARRIER, NULL});
    roots.add(fun);
  }
  m_graph.solve();
  for (hook_site &site : sites)
    judge(&site);
  roots.judge();

  for (hook_site &site : sites)
    if (site.why == NEEDS_BARRIER)
      apply(&site);
  roots.apply();
  m_hidden.commit();
  /* This comes last, since it may remove edges of the PHIs in the graph. */
  for (const hook_site &site : sites)
    if (site.why != NEEDS_BARRIER) {
      function_scope scope(site.fun);
      retire_marker(site.marker, site.why);
    }
  for (function *fun : functions_in_ssa()) {
    function_scope scope(fun);
    finish_changes();
  }
}

} // namespace

void resolve_owners() {
  owner_pass().run();
}

} // namespace g1wb
