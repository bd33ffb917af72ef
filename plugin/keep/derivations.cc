/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Spreads "computed" forward from arithmetic, and "address" backward from pointers. */
#include "keep/derivations.h"

#include "base/pointer-steps.h"
#include "base/walks.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

gimple *definition_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;
}

bool has_code(const gimple *statement, tree_code code) {
  return statement && is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == code;
}

/* `x` for `(x << 16) >> 16`, which takes the tag off a NaN box. Otherwise null. */
tree unboxed_word(gimple *shift) {
  gimple *inner = definition_of(gimple_assign_rhs1(shift));
  if (tree converted = inner ? copied_word(inner) : NULL_TREE)
    inner = definition_of(converted);
  return has_code(inner, LSHIFT_EXPR) ? gimple_assign_rhs1(inner) : NULL_TREE;
}

/* In `(char *)n + word` either part may be the address. */
bool is_cast_from_integer(tree pointer) {
  tree source = definition_of(pointer) ? copied_word(definition_of(pointer)) : pointer;
  return source && (TREE_CODE(source) == INTEGER_CST || !POINTER_TYPE_P(TREE_TYPE(source)));
}

const size_t MOST_STEPS = 64;

/* The registers and addresses that a PHI or an arithmetic STATEMENT works on. */
std::vector<tree> operands_of(gimple *statement) {
  std::vector<tree> operands;
  for (unsigned i = 0; is_a<gphi *>(statement) && i < gimple_phi_num_args(statement); i++)
    operands.push_back(gimple_phi_arg_def(statement, i));
  for (unsigned i = 1; is_arithmetic(statement) && i < gimple_num_ops(statement); i++)
    if (TREE_CODE(gimple_op(statement, i)) == ADDR_EXPR)
      operands.push_back(gimple_op(statement, i));
  ssa_op_iter iterator;
  tree name;
  if (is_arithmetic(statement))
    FOR_EACH_SSA_TREE_OPERAND (name, statement, iterator, SSA_OP_USE)
      operands.push_back(name);
  return operands;
}

/* Whether STEP joins two values that are made in the loop of PHI. */
bool joins_values(gimple *step, gphi *phi) {
  auto is_made_in_loop = [&](tree value) {
    basic_block home = definition_of(value) ? gimple_bb(definition_of(value)) : NULL;
    return home && dominated_by_p(CDI_DOMINATORS, home, gimple_bb(phi));
  };
  std::vector<tree> operands = operands_of(step);
  return is_arithmetic(step) && choices_of(step).empty() &&
         std::count_if(operands.begin(), operands.end(), is_made_in_loop) > 1;
}

} // namespace

std::vector<tree> sources_of(std::vector<tree> values) {
  std::vector<tree> sources;
  std::set<tree> seen;
  for (size_t i = 0; i < values.size() && seen.size() < MOST_STEPS; i++) {
    if (!seen.insert(values[i]).second)
      continue;
    gimple *step = definition_of(values[i]);
    if (!step || !(is_a<gphi *>(step) || is_arithmetic(step)))
      sources.push_back(values[i]);
    else
      for (tree operand : operands_of(step))
        values.push_back(operand);
  }
  return sources;
}

bool is_running_sum(gphi *phi) {
  std::vector<std::pair<gimple *, bool>> steps = {{phi, false}}; /* and if any step joins_values */
  for (size_t i = 0; i < steps.size() && i < MOST_STEPS; i++)
    for (tree operand : operands_of(steps[i].first)) {
      std::pair<gimple *, bool> next = {definition_of(operand),
                                        steps[i].second || joins_values(steps[i].first, phi)};
      if (next.first == phi && next.second)
        return true;
      if (next.first && std::find(steps.begin(), steps.end(), next) == steps.end())
        steps.push_back(next);
    }
  return false;
}

std::vector<tree> parts_of_address(tree indirection) {
  std::vector<tree> parts = {TREE_OPERAND(indirection, 0)};
  if (TREE_CODE(indirection) == TARGET_MEM_REF)
    for (tree index : {TMR_INDEX(indirection), TMR_INDEX2(indirection)})
      if (index)
        parts.push_back(index);
  return parts;
}

bool is_word(const_tree value) {
  return can_be_reference(TREE_TYPE(value));
}

bool is_arithmetic(gimple *statement) {
  return is_gimple_assign(statement) && !gimple_vuse(statement) && !gimple_assign_load_p(statement);
}

tree copied_word(gimple *statement) {
  bool copies = is_arithmetic(statement) &&
                (gimple_assign_cast_p(statement) || gimple_assign_ssa_name_copy_p(statement));
  tree source = copies ? gimple_assign_rhs1(statement) : NULL_TREE;
  if (source && TREE_CODE(source) == VIEW_CONVERT_EXPR)
    source = TREE_OPERAND(source, 0);
  return source && is_word(source) && is_word(gimple_assign_lhs(statement)) ? source : NULL_TREE;
}

bool rounds_word(gimple *statement) {
  gimple *inner = is_arithmetic(statement) ? definition_of(gimple_assign_rhs1(statement)) : NULL;
  return has_code(statement, MULT_EXPR) && has_code(inner, TRUNC_DIV_EXPR);
}

bool extracts_word(gimple *statement) {
  if (!is_arithmetic(statement) || !is_word(gimple_assign_lhs(statement)) || copied_word(statement))
    return false;
  tree source = gimple_assign_rhs1(statement);
  return REFERENCE_CLASS_P(source) || (CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)) &&
                                       TYPE_PRECISION(TREE_TYPE(source)) > POINTER_SIZE);
}

std::vector<tree> choices_of(gimple *statement) {
  if (has_code(statement, COND_EXPR))
    return {gimple_assign_rhs2(statement), gimple_assign_rhs3(statement)};
  if (has_code(statement, MIN_EXPR) || has_code(statement, MAX_EXPR))
    return {gimple_assign_rhs1(statement), gimple_assign_rhs2(statement)};
  return {};
}

std::vector<tree> terms_of(gimple *arithmetic) {
  if (tree source = copied_word(arithmetic))
    return {source};
  tree left = gimple_assign_rhs1(arithmetic), right = gimple_assign_rhs2(arithmetic);
  switch (gimple_assign_rhs_code(arithmetic)) {
  case POINTER_PLUS_EXPR:
    if (!is_cast_from_integer(left))
      return {left};
    return {left, right};
  case PLUS_EXPR:
  case MINUS_EXPR:
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
  case MIN_EXPR:
  case MAX_EXPR:
    return {left, right};
  case NEGATE_EXPR:
  case BIT_NOT_EXPR:
    return {left};
  case COND_EXPR:
    return {right, gimple_assign_rhs3(arithmetic)};
  case RSHIFT_EXPR:
    if (tree box = unboxed_word(arithmetic))
      return {box};
    return {};
  default:
    return {};
  }
}

tree indirection_of(tree lvalue) {
  lvalue = whole_of(TREE_CODE(lvalue) == WITH_SIZE_EXPR ? TREE_OPERAND(lvalue, 0) : lvalue);
  return TREE_CODE(lvalue) == MEM_REF || TREE_CODE(lvalue) == TARGET_MEM_REF ? lvalue : NULL_TREE;
}

derivations::derivations(function *fun)
    : m_is_computed(vec_safe_length(SSANAMES(fun))), m_becomes_address(m_is_computed.size()) {
  unsigned version;
  tree name;
  FOR_EACH_SSA_NAME (version, name, fun) {
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (is_arithmetic(definition) && !copied_word(definition) && !extracts_word(definition))
      note_computed(name);
    if (POINTER_TYPE_P(TREE_TYPE(name)))
      note_address(name);
  }

  /* Loop optimisation puts the address into whichever operand of an access it likes. */
  auto note_indexes = [](gimple *, tree, tree lvalue, void *self) {
    tree memory = indirection_of(lvalue);
    if (memory && TREE_CODE(memory) == TARGET_MEM_REF)
      for (tree index : {TMR_STEP(memory) ? NULL_TREE : TMR_INDEX(memory), TMR_INDEX2(memory)})
        if (index)
          static_cast<derivations *>(self)->note_address(index);
    return false;
  };
  for (gimple *statement : statements_in(fun))
    if (!is_gimple_debug(statement))
      walk_stmt_load_store_addr_ops(statement, this, note_indexes, note_indexes, note_indexes);
}

void derivations::note_computed(tree name) {
  for (std::vector<tree> pending = {name}; !pending.empty();) {
    name = pending.back();
    pending.pop_back();
    if (!is_unchanged(name))
      continue;
    m_is_computed[SSA_NAME_VERSION(name)] = true;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, name) {
      gimple *user = USE_STMT(use);
      if (is_a<gphi *>(user))
        pending.push_back(gimple_phi_result(user));
      else if (copied_word(user))
        pending.push_back(gimple_assign_lhs(user));
    }
  }
}

void derivations::note_address(tree value) {
  for (std::vector<tree> pending = {value}; !pending.empty();) {
    value = pending.back();
    pending.pop_back();
    gimple *definition = definition_of(value);
    if (!definition || m_becomes_address[SSA_NAME_VERSION(value)])
      continue;
    m_becomes_address[SSA_NAME_VERSION(value)] = true;
    for (unsigned i = 0; is_a<gphi *>(definition) && i < gimple_phi_num_args(definition); i++)
      pending.push_back(gimple_phi_arg_def(definition, i));
    if (is_arithmetic(definition))
      for (tree term : terms_of(definition))
        pending.push_back(term);
  }
}

} // namespace g1wb
