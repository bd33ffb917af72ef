/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects the pointers into one buffer as a family, and the statements that hand one of them on.
   Then it searches backwards from a use for the latest of those. */
#include "owners/handovers.h"

#include "mark/marker.h"
#include "mark/observers.h"
#include "owners/helpers.h"
#include "owners/steps.h"

namespace g1wb {

namespace {

enum effect_bits : unsigned { ESCAPES = 1, GIVEN_TO_OBJECT = 2, STORED_UNSEEN = 4 };

struct event {
  gimple *statement;
  unsigned order;
  unsigned effects;
  tree parameter; /* for a visible callee: the pointer's SSA name there, whose effects count too */
};

struct family {
  std::vector<event> events;
  bool is_returned = false;

  /* These are filled in by `completed`. */
  bool is_complete = false;
  unsigned effects = 0;
  std::map<basic_block, std::vector<event>> latest_first;
};

std::map<tree, std::shared_ptr<family>> families;

class family_search {
public:
  explicit family_search(tree first) {
    add(first);
    for (size_t i = 0; i < m_members.size(); i++)
      visit(m_members[i]);
    for (tree member : m_members)
      families.emplace(member, m_family);
  }

private:
  void add(tree pointer) {
    if (TREE_CODE(pointer) == SSA_NAME && m_is_member.insert(pointer).second)
      m_members.push_back(pointer);
  }

  void note(gimple *statement, unsigned effects, tree parameter = NULL_TREE) {
    /* In `fill(p, p + n)` the callee may hand over one argument, and then write through the other.
       So the second one counts as handed on before the call. */
    bool is_second = is_gimple_call(statement) && !m_calls.insert(statement).second;
    m_family->events.push_back(
        {statement, before(statement).order + 1 - 2 * is_second, effects, parameter});
  }

  void visit(tree member) {
    step made = step_of(member);
    if (made.kind == SAME)
      add(made.from);
    for (unsigned i = 0; made.kind == MERGE && i < gimple_phi_num_args(SSA_NAME_DEF_STMT(member));
         i++)
      add(gimple_phi_arg_def(SSA_NAME_DEF_STMT(member), i));

    std::vector<gimple *> users;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, member)
      if (!is_gimple_debug(USE_STMT(use)))
        users.push_back(USE_STMT(use));
    for (gimple *user : users)
      visit_use(member, user);
  }

  void visit_use(tree member, gimple *user) {
    tree result = is_a<gphi *>(user) ? gimple_phi_result(user) : gimple_get_lhs(user);
    step made = result && TREE_CODE(result) == SSA_NAME ? step_of(result) : fixed_step(0);
    bool is_derived = made.kind == MERGE || (made.kind == SAME && made.from == member);
    if (is_derived)
      add(result);
    if (gcall *call = dyn_cast<gcall *>(user)) {
      if (m_passed.insert({call, member}).second)
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
          if (gimple_call_arg(call, i) == member)
            visit_argument(call, i, is_derived);
    } else if (is_a<greturn *>(user)) {
      m_family->is_returned = true;
    } else if (is_a<gasm *>(user)) {
      note(user, ESCAPES);
    } else if (is_gimple_assign(user) && !is_derived) {
      visit_assignment(as_a<gassign *>(user), member);
    }
  }

  void visit_assignment(gassign *assignment, tree member) {
    tree target = gimple_assign_lhs(assignment);
    tree_code code = gimple_assign_rhs_code(assignment);
    if (!gimple_assign_single_p(assignment)) {
      if (code != POINTER_DIFF_EXPR && TREE_CODE_CLASS(code) != tcc_comparison)
        note(assignment, ESCAPES);
    } else if (gimple_assign_rhs1(assignment) != member) {
      return; /* it is only read or written through */
    } else if (is_annotated_place(target, ATTR_OWNED)) {
      note(assignment, ESCAPES | GIVEN_TO_OBJECT);
    } else {
      bool is_scanned =
          auto_var_p(get_base_address(target)) || is_annotated_place(target, ATTR_ROOTS);
      note(assignment, is_scanned ? ESCAPES : ESCAPES | STORED_UNSEEN);
    }
  }

  void visit_argument(gcall *call, unsigned index, bool is_result_followed) {
    tree callee = gimple_call_fndecl(call);
    if (is_hook_marker(call) || is_marker_function(callee) || is_young_marker(call) ||
        is_check_of_write(call) || is_call_of_observer(call))
      return;
    if (gimple_call_builtin_p(call, BUILT_IN_NORMAL)) {
      bool is_atomic =
          has_prefix(name_of(callee), "__atomic") || has_prefix(name_of(callee), "__sync");
      if (is_atomic && index > 0)
        note(call, ESCAPES | GIVEN_TO_OBJECT | STORED_UNSEEN);
      else if (gimple_call_lhs(call) && POINTER_TYPE_P(TREE_TYPE(gimple_call_lhs(call))) &&
               !is_result_followed)
        note(call, ESCAPES);
      return;
    }
    function *body = body_of_callee(call);
    tree parameter = body ? chain_index(index, DECL_ARGUMENTS(body->decl)) : NULL_TREE;
    if (!parameter || !is_gimple_reg(parameter))
      note(call, ESCAPES);
    else if (tree name = ssa_default_def(body, parameter))
      note(call, 0, name);
  }

  std::shared_ptr<family> m_family = std::make_shared<family>();
  std::vector<tree> m_members;
  std::set<tree> m_is_member;
  std::set<gimple *> m_calls;
  std::set<std::pair<gimple *, tree>> m_passed;
};

family &family_of(tree name) {
  if (!families.count(name))
    family_search search(name);
  return *families.at(name);
}

/* The effects of FIRST, and of what its callees do with the pointer, at any depth. */
unsigned all_effects(const event &first) {
  unsigned effects = 0;
  std::set<const family *> seen;
  std::vector<event> pending = {first};
  while (!pending.empty()) {
    event next = pending.back();
    pending.pop_back();
    effects |= next.effects;
    if (!next.parameter)
      continue;
    const family &callee = family_of(next.parameter);
    tree result = gimple_call_lhs(next.statement);
    if (callee.is_returned && result && step_of(result).kind != SAME)
      effects |= ESCAPES;
    if (callee.is_complete)
      effects |= callee.effects;
    else if (seen.insert(&callee).second)
      pending.insert(pending.end(), callee.events.begin(), callee.events.end());
  }
  return effects;
}

const family &completed(tree name) {
  family &found = family_of(name);
  if (found.is_complete)
    return found;
  std::vector<event> events = found.events;
  for (event &one : events)
    one.effects = all_effects(one);
  std::stable_sort(events.begin(), events.end(),
                   [](const event &a, const event &b) { return a.order > b.order; });
  found.latest_first.clear();
  for (const event &one : events) {
    found.effects |= one.effects;
    found.latest_first[gimple_bb(one.statement)].push_back(one);
  }
  found.is_complete = true;
  return found;
}

/* On each path from the definition of BASE to USE, the latest statement with EFFECT. Null stands
   for a path that has none. */
std::set<gimple *> latest_with(unsigned effect, tree base, program_point use) {
  if (TREE_CODE(base) != SSA_NAME || !(completed(base).effects & effect))
    return {NULL};
  const family &pointers = completed(base);
  gimple *definition = SSA_NAME_DEF_STMT(base);
  std::set<gimple *> found;
  std::set<basic_block> seen;
  for (std::vector<program_point> pending = {use}; !pending.empty();) {
    program_point point = pending.back();
    pending.pop_back();
    bool is_born_here = point.block == gimple_bb(definition);
    unsigned birth = is_born_here && !is_a<gphi *>(definition) ? before(definition).order + 1 : 0;
    gimple *latest = NULL;
    auto in_block = pointers.latest_first.find(point.block);
    if (in_block != pointers.latest_first.end())
      for (const event &one : in_block->second)
        if (!latest && one.effects & effect && one.order < point.order && one.order >= birth)
          latest = one.statement;
    if (latest || is_born_here || point.block->index == ENTRY_BLOCK) {
      found.insert(latest);
      continue;
    }
    for (edge way : edges_into(point.block))
      if (seen.insert(way->src).second)
        pending.push_back(end_of(way->src));
  }
  return found;
}

} // namespace

/* Leaves gaps: a statement's effect is at order + 1, or order - 1 for a call's second pointer. */
program_point before(const gimple *statement) {
  return {gimple_bb(statement), 4 * gimple_uid(statement) + 2};
}

program_point end_of(basic_block block) {
  return {block, UINT_MAX};
}

handover latest_handover(tree base, program_point use) {
  std::set<gimple *> giving_stores = latest_with(GIVEN_TO_OBJECT, base, use);
  if (giving_stores.size() == 1 && !*giving_stores.begin())
    return {false, NULL};
  gassign *giving_store =
      giving_stores.size() == 1 ? dyn_cast<gassign *>(*giving_stores.begin()) : NULL;
  bool is_certain = giving_store && base_of(gimple_assign_rhs1(giving_store)) == base;
  return {!is_certain, is_certain ? giving_store : NULL};
}

bool has_escaped(tree base, program_point use) {
  return latest_with(ESCAPES, base, use) != std::set<gimple *>{NULL};
}

bool is_stored_unseen(tree base) {
  return TREE_CODE(base) == SSA_NAME && completed(base).effects & STORED_UNSEEN;
}

void forget_handovers() {
  families.clear();
}

} // namespace g1wb
