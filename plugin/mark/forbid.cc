/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Searches the call graph for barriers, and reports the shortest chain of calls to one. */
#include "mark/forbid.h"

#include "base/runtime-symbols.h"
#include "mark/hook-marker.h"
#include "mark/marker.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* Attributes of a function, which the link-time optimiser sees too. */
const char HOOKS_UNTYPED_COPY[] = "g1wb hooks an untyped copy";
const char HOOKS_TYPED_WRITE[] = "g1wb hooks a typed write";
const char IS_BARRIER[] = "g1wb calls it as a barrier";

/* An untyped copy probably writes no reference, so its barrier is no error. */
enum barrier_use { NO_BARRIER, FOR_UNTYPED_COPY, FOR_REFERENCES };

barrier_use barrier_use_of(const cgraph_edge *call) {
  tree caller = call->caller->decl;
  tree callee = call->callee->ultimate_alias_target()->decl;
  hook_marker hook;
  if (call->call_stmt && read_hook_marker(call->call_stmt, &hook))
    return hook.plan().untyped ? FOR_UNTYPED_COPY : FOR_REFERENCES;
  if (is_marker_function(callee))
    return is_untyped_marker_function(callee) ? FOR_UNTYPED_COPY : FOR_REFERENCES;
  if (is_hook(callee) || annotation(callee, IS_BARRIER))
    return annotation(caller, HOOKS_UNTYPED_COPY) && !annotation(caller, HOOKS_TYPED_WRITE)
               ? FOR_UNTYPED_COPY
               : FOR_REFERENCES;
  bool is_manual_barrier = runtime::g1wb_post_range.is(callee) ||
                           runtime::g1wb_pre_range.is(callee) ||
                           runtime::g1wb_keep_alive.is(callee);
  return is_manual_barrier ? FOR_REFERENCES : NO_BARRIER;
}

/* The link-time optimiser has the call graph, but not the statements. */
location_t location_of(const cgraph_edge *call) {
  return call->call_stmt ? gimple_location(call->call_stmt)
                         : DECL_SOURCE_LOCATION(call->caller->decl);
}

/* FORBIDDER may be a signal handler. A marker can be made safe for that, and a hook cannot. */
void allow_untyped_copy(cgraph_node *forbidder, const cgraph_edge *call) {
  marker barrier;
  if (!call->call_stmt)
    return;
  if (read_marker(call->call_stmt, &barrier)) {
    barrier.settings.signal_safe = true;
    update_settings(barrier);
    return;
  }
  hook_marker hook;
  tree callee =
      read_hook_marker(call->call_stmt, &hook) ? hook.plan().slots.hook.decl : call->callee->decl;
  auto_diagnostic_group group;
  if (warning_at(
          location_of(call), 0,
          "g1wb: this copy runs hook %qD, and is reached from %<G1WB_FORBID_BARRIER%> function %qD",
          callee, forbidder->decl))
    inform(location_of(call),
           "if it writes no reference into the heap, wrap its destination in %<G1WB_UNCHECKED%>");
}

/* The shortest chain of calls from the G1WB_FORBID_BARRIER function to a barrier, or none. */
std::vector<cgraph_edge *> chain_to_barrier(cgraph_node *forbidder) {
  std::map<cgraph_node *, cgraph_edge *> reached_by = {{forbidder, NULL}};
  std::vector<cgraph_node *> queue = {forbidder};
  for (size_t i = 0; i < queue.size(); i++)
    for (cgraph_edge *call = queue[i]->callees; call; call = call->next_callee) {
      cgraph_node *callee = call->callee->ultimate_alias_target();
      barrier_use use = barrier_use_of(call);
      if (use == FOR_REFERENCES) {
        std::vector<cgraph_edge *> chain;
        for (; call; call = reached_by[call->caller])
          chain.insert(chain.begin(), call);
        return chain;
      }
      if (use == FOR_UNTYPED_COPY)
        allow_untyped_copy(forbidder, call);
      else if (reached_by.emplace(callee, call).second)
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

void add_attribute(tree function, const char *name) {
  if (!annotation(function, name))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(function));
}

tree note_call(tree *node, int *, void *untyped) {
  tree callee = TREE_CODE(*node) == CALL_EXPR ? get_callee_fndecl(*node) : NULL_TREE;
  if (!callee || fndecl_built_in_p(callee) || is_marker_function(callee) ||
      is_hook_marker_function(callee))
    return NULL_TREE;
  add_attribute(callee, IS_BARRIER);
  note_hook_call(*static_cast<bool *>(untyped));
  return NULL_TREE;
}

} // namespace

void note_barrier_calls(tree code, bool untyped) {
  walk_tree(&code, note_call, &untyped, NULL);
}

void note_hook_call(bool untyped) {
  add_attribute(cfun->decl, untyped ? HOOKS_UNTYPED_COPY : HOOKS_TYPED_WRITE);
}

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
