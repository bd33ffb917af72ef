/* SPDX-License-Identifier: GPL-3.0-or-later */
/* G1WB_FORBID_BARRIER. The call graph is searched before any optimisation, so that the answer is
   the same at every level. */
#include "annotations.h"
#include "marker.h"
#include "passes.h"

namespace g1wb {

namespace {

bool is_barrier(tree callee) {
  if (is_marker_function(callee) || annotation(callee, ATTR_HOOK))
    return true;
  for (const char *name : {"g1wb_post_range", "g1wb_pre_range", "g1wb_keep_alive"})
    if (strcmp(name_of(callee), name) == 0)
      return true;
  return false;
}

/* The link-time optimiser has the call graph, but not the statements. */
location_t location_of(const cgraph_edge *call) {
  return call->call_stmt ? gimple_location(call->call_stmt)
                         : DECL_SOURCE_LOCATION(call->caller->decl);
}

/* The shortest chain of calls from ROOT to a barrier, or none. */
std::vector<cgraph_edge *> chain_to_barrier(cgraph_node *root) {
  std::map<cgraph_node *, cgraph_edge *> reached_by = {{root, NULL}};
  std::vector<cgraph_node *> queue = {root};
  for (size_t i = 0; i < queue.size(); i++)
    for (cgraph_edge *call = queue[i]->callees; call; call = call->next_callee) {
      cgraph_node *callee = call->callee->ultimate_alias_target();
      if (is_barrier(callee->decl)) {
        std::vector<cgraph_edge *> chain;
        for (; call; call = reached_by[call->caller])
          chain.insert(chain.begin(), call);
        return chain;
      }
      if (reached_by.emplace(callee, call).second)
        queue.push_back(callee);
    }
  return {};
}

void report_chain(const std::vector<cgraph_edge *> &chain) {
  std::string names;
  for (const cgraph_edge *call : chain)
    names += (names.empty() ? "" : " -> ") + std::string(name_of(call->caller->decl));

  auto_diagnostic_group group;
  error_at(location_of(chain.front()),
           "g1wb: a write barrier is reached from %<G1WB_FORBID_BARRIER%> function %qD: %s",
           chain.front()->caller->decl, names.c_str());
  for (size_t i = 0; i + 1 < chain.size(); i++)
    inform(location_of(chain[i]), "%qD calls %qD", chain[i]->caller->decl, chain[i]->callee->decl);
  inform(location_of(chain.back()),
         "the barrier is in %qD; move the store, or use %<G1WB_RAW_STORE%> and log it later",
         chain.back()->caller->decl);
}

} // namespace

void check_forbidden_barriers() {
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (annotation(node->decl, ATTR_FORBID_BARRIER)) {
      std::vector<cgraph_edge *> chain = chain_to_barrier(node);
      if (!chain.empty())
        report_chain(chain);
    }
}

} // namespace g1wb
