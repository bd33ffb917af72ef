/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds moves by their `buffer` hook markers. Giving a new buffer to an object is no move. */
#include "owners/moves.h"

#include "base/walks.h"
#include "owners/helpers.h"
#include "owners/steps.h"

namespace g1wb {

namespace {

/* A function's statements that may matter, for each block. */
typedef std::map<basic_block, std::vector<gimple *>> statement_map;

std::map<function *, statement_map> known_statements;
std::map<function *, bool> known_to_move;

/* The base of the pointer to the buffer that STATEMENT moves, or null if it is no move. */
tree moved_by(gimple *statement) {
  hook_marker marker;
  if (!read_hook_marker(statement, &marker) || marker.plan().role != ROLE_BUFFER)
    return NULL_TREE;
  tree base = base_of(marker.operand);
  return step_of(base).kind != FIXED || step_of(base).homes == IN_UNKNOWN ? base : NULL_TREE;
}

function *callee_of(gimple *statement) {
  return is_gimple_call(statement) ? body_of_callee(as_a<gcall *>(statement)) : NULL;
}

bool writes_owned_member(const gimple *statement) {
  return is_gimple_assign(statement) &&
         is_annotated_place(gimple_assign_lhs(statement), ATTR_OWNED);
}

const statement_map &statements_of(function *fun) {
  auto entry = known_statements.emplace(fun, statement_map());
  if (entry.second)
    for (gimple *one : statements_in(fun))
      if (moved_by(one) || callee_of(one) || writes_owned_member(one))
        entry.first->second[gimple_bb(one)].push_back(one);
  return entry.first->second;
}

/* Whether FIRST moves a buffer, or one of its callees does, at any depth. */
bool has_moves(function *first) {
  std::set<function *> seen = {first};
  for (std::vector<function *> pending = {first}; !pending.empty();) {
    function *fun = pending.back();
    pending.pop_back();
    auto known = known_to_move.find(fun);
    if (known != known_to_move.end() && known->second)
      return known_to_move[first] = true;
    if (known != known_to_move.end())
      continue;
    for (const auto &block : statements_of(fun))
      for (gimple *statement : block.second)
        if (moved_by(statement))
          return known_to_move[first] = true;
        else if (callee_of(statement) && seen.insert(callee_of(statement)).second)
          pending.push_back(callee_of(statement));
  }
  for (function *fun : seen)
    known_to_move[fun] = false;
  return false;
}

/* Whether STATEMENT may take BASE's buffer from its owner. GIVING_STORE's own marker does not. */
bool may_take_away(gimple *statement, tree base, gimple *giving_store) {
  if (function *callee = callee_of(statement))
    return has_moves(callee);
  if (writes_owned_member(statement))
    return giving_store &&
           operand_equal_p(gimple_assign_lhs(statement), gimple_assign_lhs(giving_store), 0);
  return !giving_store || moved_by(statement) != base;
}

} // namespace

bool may_have_moved(function *fun, tree base, gimple *giving_store, program_point use) {
  if (TREE_CODE(base) != SSA_NAME)
    return false;
  gimple *start = giving_store ? giving_store : SSA_NAME_DEF_STMT(base);
  /* `&t->fields[i]` is in the object itself. */
  if (!giving_store && is_gimple_assign(start) && gimple_assign_rhs_code(start) == ADDR_EXPR)
    return false;
  const statement_map &statements = statements_of(fun);
  std::set<basic_block> seen;
  for (std::vector<program_point> pending = {use}; !pending.empty() && !statements.empty();) {
    program_point point = pending.back();
    pending.pop_back();
    unsigned birth = gimple_bb(start) && !is_a<gphi *>(start) ? before(start).order : 0;
    bool starts_here = point.block == gimple_bb(start) && birth < point.order;
    auto in_block = statements.find(point.block);
    if (in_block != statements.end())
      for (gimple *statement : in_block->second)
        if (before(statement).order < point.order &&
            (!starts_here || before(statement).order > birth) &&
            may_take_away(statement, base, giving_store))
          return true;
    for (edge way : edges_into(point.block))
      if (!starts_here && way->src->index != ENTRY_BLOCK && seen.insert(way->src).second)
        pending.push_back(end_of(way->src));
  }
  return false;
}

void forget_moves() {
  known_statements.clear();
  known_to_move.clear();
}

} // namespace g1wb
