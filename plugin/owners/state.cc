/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists a function's sources of state pointers, and passes the only one on to helpers. */
#include "owners/state.h"

#include "base/function-scope.h"

namespace g1wb {

namespace {

/* Two loads of `parser->vm` give one state, if `parser` is the same in both. */
bool are_one_state(tree source, tree other) {
  if (source == other)
    return true;
  if (TREE_CODE(source) != SSA_NAME || TREE_CODE(other) != SSA_NAME)
    return false;
  gimple *first = SSA_NAME_DEF_STMT(source), *second = SSA_NAME_DEF_STMT(other);
  return gimple_assign_single_p(first) && gimple_assign_single_p(second) &&
         operand_equal_p(gimple_assign_rhs1(first), gimple_assign_rhs1(second), 0);
}

bool comes_before(function *fun, gimple *definition, gimple *use) {
  if (gimple_bb(definition) == gimple_bb(use))
    return gimple_uid(definition) < gimple_uid(use);
  /* A call that ends its block has no result on the way to a handler. */
  edge onward =
      stmt_ends_bb_p(definition) ? find_fallthru_edge(gimple_bb(definition)->succs) : NULL;
  if (stmt_ends_bb_p(definition) && !(onward && single_pred_p(onward->dest)))
    return false;
  calculate_dominance_info(CDI_DOMINATORS);
  bool dominates =
      dominated_by_p(CDI_DOMINATORS, gimple_bb(use), onward ? onward->dest : gimple_bb(definition));
  free_dominance_info(fun, CDI_DOMINATORS);
  return dominates;
}

/* The life of a name that crosses a longjmp must not be lengthened, so hooks get a copy. */
tree copy_at_birth(function *fun, tree source) {
  bool is_parameter = TREE_CODE(source) == PARM_DECL;
  tree value =
      is_parameter && is_gimple_reg(source) ? get_or_create_ssa_default_def(fun, source) : source;
  gassign *copy = gimple_build_assign(make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(source))), value);
  gimple *definition = is_parameter ? NULL : SSA_NAME_DEF_STMT(source);
  if (!definition) {
    gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fun)), copy);
  } else if (stmt_ends_bb_p(definition)) {
    gsi_insert_on_edge(find_fallthru_edge(gimple_bb(definition)->succs), copy);
  } else {
    gimple_stmt_iterator position = gsi_for_stmt(definition);
    gsi_insert_after(&position, copy, GSI_SAME_STMT);
  }
  return gimple_assign_lhs(copy);
}

} // namespace

/* Parameters, and the SSA names that are no copy of another pointer to the state. */
const std::vector<tree> &state_finder::sources_in(function *fun) {
  if (m_sources.count(fun))
    return m_sources[fun];
  std::vector<tree> &sources = m_sources[fun];
  for (tree parameter = DECL_ARGUMENTS(fun->decl); parameter; parameter = DECL_CHAIN(parameter))
    if (same_pointee(TREE_TYPE(parameter), m_type))
      sources.push_back(parameter);
  unsigned i;
  tree name;
  FOR_EACH_SSA_NAME(i, name, fun) {
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (!same_pointee(TREE_TYPE(name), m_type) || SSA_NAME_IS_DEFAULT_DEF(name) ||
        is_a<gphi *>(definition) || !gimple_bb(definition))
      continue;
    tree from = gimple_assign_single_p(definition) ? gimple_assign_rhs1(definition) : NULL_TREE;
    bool is_copy = from && (TREE_CODE(from) == SSA_NAME || TREE_CODE(from) == PARM_DECL) &&
                   same_pointee(TREE_TYPE(from), m_type);
    if (!is_copy && !(from && integer_zerop(from)))
      sources.push_back(name);
  }
  return sources;
}

bool state_finder::has_several(function *fun) {
  const std::vector<tree> &sources = sources_in(fun);
  return !std::all_of(sources.begin(), sources.end(),
                      [&](tree source) { return are_one_state(source, sources[0]); });
}

tree state_finder::source_at(function *fun, gimple *statement) {
  auto known = m_source_at.emplace(statement, NULL_TREE);
  if (!known.second || has_several(fun))
    return known.first->second;
  function_scope scope(fun);
  for (tree source : sources_in(fun))
    if (TREE_CODE(source) == PARM_DECL || comes_before(fun, SSA_NAME_DEF_STMT(source), statement))
      return known.first->second = source;
  return NULL_TREE;
}

function *state_finder::obstacle(function *fun, gimple *statement) {
  std::set<function *> helpers;
  for (std::vector<std::pair<function *, gimple *>> pending = {{fun, statement}};
       !pending.empty();) {
    std::tie(fun, statement) = pending.back();
    pending.pop_back();
    if (source_at(fun, statement) || m_supplied.count(fun) || !helpers.insert(fun).second)
      continue;
    if (!sources_in(fun).empty() || !is_helper(fun))
      return fun;
    for (const call_site &site : calls_of(fun))
      pending.push_back({site.caller, site.call});
  }
  m_supplied.insert(helpers.begin(), helpers.end());
  return NULL;
}

tree state_finder::value_at(function *fun, gimple *statement) {
  if (tree source = m_source_at.at(statement)) {
    function_scope scope(fun);
    tree &copy = m_copies[source];
    return copy ? copy : copy = copy_at_birth(fun, source);
  }
  tree &parameter = m_parameters[fun];
  if (!parameter) {
    parameter = m_hidden->add(fun, m_type, "g1wb_state");
    for (const call_site &site : calls_of(fun))
      m_hidden->pass(site.call, parameter, value_at(site.caller, site.call));
  }
  return parameter;
}

} // namespace g1wb
