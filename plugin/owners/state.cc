/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists a function's sources of state pointers, and passes the only one on to helpers. */
#include "owners/state.h"

#include "base/function-scope.h"

namespace g1wb {

namespace {

bool is_variable_in_memory(tree origin) {
  return DECL_P(origin) && !is_gimple_reg(origin);
}

/* The memory that SOURCE was loaded from, or the variable that it only goes to, as in
   `vm = open_vm()`. Otherwise SOURCE. */
tree origin_of(tree source) {
  if (TREE_CODE(source) != SSA_NAME)
    return source;
  gimple *definition = SSA_NAME_DEF_STMT(source), *user;
  use_operand_p use;
  if (gimple_assign_single_p(definition))
    return gimple_assign_rhs1(definition);
  return single_imm_use(source, &use, &user) && gimple_assign_single_p(user) &&
                 gimple_assign_rhs1(user) == source &&
                 is_variable_in_memory(gimple_assign_lhs(user))
             ? gimple_assign_lhs(user)
             : source;
}

/* `if (!parser->vm)` is no sign that there is a state. */
bool is_only_compared(tree name) {
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (!is_a<gcond *>(USE_STMT(use)) && !is_gimple_debug(USE_STMT(use)))
      return false;
  return !has_zero_uses(name);
}

/* The first block in which the result of DEFINITION can be used, or null. A call that ends its
   block has no result on the way to a handler. */
basic_block block_with_result(gimple *definition) {
  if (!stmt_ends_bb_p(definition))
    return gimple_bb(definition);
  edge onward = find_fallthru_edge(gimple_bb(definition)->succs);
  return onward && single_pred_p(onward->dest) ? onward->dest : NULL;
}

tree read_before(gimple *statement, tree variable) {
  gassign *load =
      gimple_build_assign(make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(variable))), variable);
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  gsi_insert_before(&position, load, GSI_SAME_STMT);
  mark_virtual_operands_for_renaming(cfun);
  return gimple_assign_lhs(load);
}

/* The life of a name that crosses a longjmp must not be lengthened, so hooks get a copy. */
tree copy_at_birth(function *fun, tree source) {
  bool is_parameter = TREE_CODE(source) == PARM_DECL;
  tree value = is_parameter ? get_or_create_ssa_default_def(fun, source) : source;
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

void state_finder::list_sources(function *fun, sources *found) const {
  auto is_state = [&](tree value) { return value && same_pointee(TREE_TYPE(value), m_type); };
  /* `&main_vm` */
  auto add_if_address = [&](tree value) {
    if (is_state(value) && TREE_CODE(value) == ADDR_EXPR && is_gimple_min_invariant(value))
      found->all.push_back(value);
  };
  for (tree parameter = DECL_ARGUMENTS(fun->decl); parameter; parameter = DECL_CHAIN(parameter))
    if (is_state(parameter))
      found->all.push_back(parameter);
  basic_block block;
  FOR_EACH_BB_FN (block, fun) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
        add_if_address(gimple_phi_arg_def(at.phi(), i));
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      if (!is_gimple_assign(statement) && !is_gimple_call(statement))
        continue;
      for (unsigned i = 1; i < gimple_num_ops(statement); i++)
        add_if_address(gimple_op(statement, i));
      tree name = gimple_get_lhs(statement);
      if (!is_state(name) || TREE_CODE(name) != SSA_NAME)
        continue;
      tree origin = origin_of(name);
      bool is_copy = origin != name && is_gimple_val(origin) && !is_variable_in_memory(origin) &&
                     (is_state(origin) || integer_zerop(origin));
      if (is_copy || (is_only_compared(name) && !is_variable_in_memory(origin)))
        continue;
      found->all.push_back(name);
      if (basic_block first = block_with_result(statement))
        found->defined_in[first].push_back(name);
    }
  }
}

const state_finder::sources &state_finder::sources_in(function *fun) {
  if (m_sources.count(fun))
    return m_sources[fun];
  function_scope scope(fun);
  sources &found = m_sources[fun];
  list_sources(fun, &found);
  for (tree source : found.all)
    found.are_several |=
        source != found.all[0] &&
        !operand_equal_p(origin_of(source), origin_of(found.all[0]), OEP_MATCH_SIDE_EFFECTS);
  if (!found.defined_in.empty()) {
    calculate_dominance_info(CDI_DOMINATORS);
    found.dominators.resize(last_basic_block_for_fn(fun));
    basic_block block;
    FOR_EACH_BB_FN (block, fun)
      found.dominators[block->index] = get_immediate_dominator(CDI_DOMINATORS, block);
    free_dominance_info(fun, CDI_DOMINATORS);
  }
  return found;
}

bool state_finder::has_several(function *fun) {
  return sources_in(fun).are_several;
}

tree state_finder::source_at(function *fun, gimple *statement) {
  auto known = m_source_at.emplace(statement, NULL_TREE);
  tree &latest = known.first->second;
  const sources &found = sources_in(fun);
  if (!known.second || found.are_several || found.all.empty())
    return latest;
  if (TREE_CODE(found.all[0]) != SSA_NAME)
    return latest = found.all[0];
  for (basic_block block = gimple_bb(statement); block && !latest && !found.defined_in.empty();
       block = found.dominators[block->index]) {
    auto names = found.defined_in.find(block);
    if (names == found.defined_in.end())
      continue;
    unsigned order = 0;
    for (tree name : names->second) {
      gimple *definition = SSA_NAME_DEF_STMT(name);
      unsigned own = gimple_bb(definition) == block ? gimple_uid(definition) + 1 : 0;
      if (own >= order && (block != gimple_bb(statement) || own <= gimple_uid(statement)))
        std::tie(latest, order) = std::make_pair(name, own);
    }
  }
  return latest;
}

function *state_finder::obstacle(function *fun, gimple *statement) {
  std::set<function *> helpers;
  for (std::vector<std::pair<function *, gimple *>> pending = {{fun, statement}};
       !pending.empty();) {
    std::tie(fun, statement) = pending.back();
    pending.pop_back();
    if (source_at(fun, statement) || m_supplied.count(fun) || !helpers.insert(fun).second)
      continue;
    if (!sources_in(fun).all.empty() || !is_helper(fun))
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
    if (is_variable_in_memory(origin_of(source)))
      return read_before(statement, origin_of(source));
    if (TREE_CODE(source) == ADDR_EXPR)
      return unshare_expr(source);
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
