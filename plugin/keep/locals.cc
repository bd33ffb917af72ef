/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows values back to addresses of locals, and to loads. */
#include "keep/locals.h"

#include "keep/derivations.h"

namespace g1wb {

namespace {

void add_local(std::vector<tree> *locals, tree local) {
  if (std::find(locals->begin(), locals->end(), local) == locals->end())
    locals->push_back(local);
}

void add_locals(std::vector<tree> *locals, tree lvalue) {
  for (tree local : locals_at(lvalue))
    add_local(locals, local);
}

} // namespace

bool is_lvalue(tree operand) {
  return DECL_P(operand) || REFERENCE_CLASS_P(operand) || TREE_CODE(operand) == WITH_SIZE_EXPR;
}

std::vector<tree> locals_at(tree lvalue) {
  std::vector<tree> locals;
  std::set<tree> seen;
  for (std::vector<tree> pending = {lvalue}; !pending.empty();) {
    lvalue = pending.back();
    pending.pop_back();
    tree memory = indirection_of(lvalue), base = memory ? NULL_TREE : get_base_address(lvalue);
    if (base && auto_var_p(base))
      add_local(&locals, base);
    for (tree source : memory ? sources_of(parts_of_address(memory)) : std::vector<tree>())
      if (TREE_CODE(source) == ADDR_EXPR && seen.insert(source).second)
        pending.push_back(TREE_OPERAND(source, 0));
      else if (TREE_CODE(source) == SSA_NAME && gimple_alloca_call_p(SSA_NAME_DEF_STMT(source)))
        add_local(&locals, source);
  }
  return locals;
}

std::vector<tree> locals_read_for(tree value) {
  if (is_lvalue(value))
    return locals_at(value);
  std::vector<tree> locals;
  for (tree source : sources_of({value})) {
    gimple *definition = TREE_CODE(source) == SSA_NAME ? SSA_NAME_DEF_STMT(source) : NULL;
    if (definition && gimple_assign_load_p(definition))
      add_locals(&locals, gimple_assign_rhs1(definition));
  }
  return locals;
}

} // namespace g1wb
