/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the graph backwards from the stores, and lets the homes flow until nothing changes. */
#include "owners/homes.h"

#include "base/function-scope.h"
#include "owners/helpers.h"
#include "owners/moves.h"
#include "owners/results.h"

namespace g1wb {

namespace {

/* HOMES, with an unknown one in the place of those that are not KEPT. */
unsigned only(unsigned kept, unsigned homes) {
  kept |= IN_NOTHING;
  return homes & ~kept ? (homes & kept) | IN_UNKNOWN : homes;
}

unsigned homes_from_inputs(const home_node &node) {
  unsigned homes = 0;
  for (const home_use &input : node.inputs)
    homes |= input.homes();
  switch (node.made.kind) {
  case OBJECT:
    return IN_OBJECT;
  case OWNED:
    return only(IN_OBJECT, homes);
  case PARAMETER:
    return node.is_of_helper ? homes : unsigned(IN_UNKNOWN);
  case MERGE: /* no code can be put on the way from a longjmp or an exception, to say which it is */
    return bb_has_abnormal_pred(gimple_bb(node.statement)) &&
                   homes & (IN_OBJECT | IN_UNKNOWN | IN_NEW_BUFFER)
               ? unsigned(IN_UNKNOWN)
               : homes;
  default:
    return node.made.homes == IN_NEW_BUFFER && is_stored_unseen(node.base) ? unsigned(IN_UNKNOWN)
                                                                           : node.made.homes;
  }
}

} // namespace

bool home_use::ends_newness() const {
  if (!(source->homes & IN_NEW_BUFFER))
    return false;
  if (m_has_escaped < 0)
    m_has_escaped = has_escaped(base, point);
  return m_has_escaped;
}

bool home_use::ends_ownership() const {
  if (!(source->homes & IN_OBJECT))
    return false;
  if (m_has_moved < 0)
    m_has_moved = may_have_moved(source->fun, base, giving_store, point);
  return m_has_moved;
}

unsigned home_use::homes() const {
  return only(~(ends_newness() * IN_NEW_BUFFER | ends_ownership() * IN_OBJECT), source->homes);
}

home_graph::home_graph() {
  for (function *fun : functions_in_ssa())
    renumber_gimple_stmt_uids(fun);
  summarise_results();
}

home_graph::~home_graph() {
  forget_steps();
  forget_handovers();
  forget_moves();
}

home_node *home_graph::node_for(function *fun, tree base, const handover &latest) {
  bool is_name = TREE_CODE(base) == SSA_NAME;
  /* A constant may be shared between functions, so each use of one has a node of its own. */
  const void *key = latest.giving_store ? static_cast<const void *>(latest.giving_store) : base;
  bool is_shared = is_name && !latest.is_in_doubt;
  if (is_shared && m_known.count(key))
    return m_known[key];

  home_node *node = new home_node{fun, step_of(base), base, NULL, false, {}, 0};
  m_nodes.emplace_back(node);
  if (is_name && !SSA_NAME_IS_DEFAULT_DEF(base))
    node->statement = SSA_NAME_DEF_STMT(base);
  if (latest.is_in_doubt)
    node->made = fixed_step(IN_UNKNOWN);
  if (latest.giving_store) {
    node->made = step_of_buffer(gimple_assign_lhs(latest.giving_store));
    node->statement = latest.giving_store;
  }
  if (is_shared)
    m_known[key] = node;
  return node;
}

home_use home_graph::use_of(function *fun, tree pointer, program_point point) {
  home_use use = {};
  use.base = base_of(pointer);
  use.point = point;
  /* Roots stay roots, even if an object points into them as a closure does into a stack. */
  bool can_move = step_of(use.base).homes != IN_ROOTS;
  handover latest = can_move ? latest_handover(use.base, point) : handover();
  use.giving_store = latest.giving_store;
  use.source = node_for(fun, use.base, latest);
  return use;
}

void home_graph::add_inputs(home_node *node) {
  if (node->made.kind == OWNED) {
    node->inputs.push_back(use_of(node->fun, node->made.from, before(node->statement)));
  } else if (node->made.kind == MERGE) {
    gphi *merge = as_a<gphi *>(node->statement);
    for (unsigned i = 0; i < gimple_phi_num_args(merge); i++)
      node->inputs.push_back(use_of(node->fun, gimple_phi_arg_def(merge, i),
                                    end_of(gimple_phi_arg_edge(merge, i)->src)));
  } else if (node->made.kind == PARAMETER) {
    node->is_of_helper = is_helper(node->fun);
    unsigned index = parameter_index(node->base);
    for (const call_site &site : calls_of(node->fun)) {
      node->inputs.push_back(
          use_of(site.caller, gimple_call_arg(site.call, index), before(site.call)));
      node->inputs.back().call = site.call;
    }
  }
}

home_use home_graph::add_use(function *fun, tree pointer, gimple *statement) {
  home_use use = use_of(fun, pointer, before(statement));
  for (; m_nodes_with_inputs < m_nodes.size(); m_nodes_with_inputs++)
    add_inputs(m_nodes[m_nodes_with_inputs].get());
  return use;
}

void home_graph::solve() {
  std::map<const home_node *, std::vector<home_node *>> readers;
  std::vector<home_node *> pending;
  for (const auto &node : m_nodes) {
    pending.push_back(node.get());
    for (const home_use &input : node->inputs)
      readers[input.source].push_back(node.get());
  }
  while (!pending.empty()) {
    home_node *node = pending.back();
    pending.pop_back();
    unsigned homes = node->homes | homes_from_inputs(*node);
    if (std::exchange(node->homes, homes) != homes)
      pending.insert(pending.end(), readers[node].begin(), readers[node].end());
  }
}

location_t where_owner_is_lost(const home_use &use) {
  location_t place = UNKNOWN_LOCATION;
  std::set<const home_node *> seen;
  for (const home_use *next = &use; next;) {
    const home_node &node = *std::exchange(next, nullptr)->source;
    seen.insert(&node);
    if (node.statement && gimple_has_location(node.statement))
      place = gimple_location(node.statement);
    if (node.made.kind == PARAMETER && !node.is_of_helper)
      return DECL_SOURCE_LOCATION(SSA_NAME_VAR(node.base));
    for (const home_use &input : node.inputs)
      if (!next && input.homes() & IN_UNKNOWN && !seen.count(input.source))
        next = &input;
    if (next && next->call)
      place = gimple_location(next->call);
  }
  return place;
}

} // namespace g1wb
