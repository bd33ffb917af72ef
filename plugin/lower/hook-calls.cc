/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With every home possible, a marker becomes:

     if (home > HOME_NEW_BUFFER)
       hook(state, home, slot, value);
     else if (home == HOME_UNKNOWN)
       fallback(state, slot, value);     // or hook(state, owner(slot), slot, value)  */
#include "lower/hook-calls.h"

#include "base/arguments.h"
#include "base/function-scope.h"
#include "lower/cfg-builder.h"
#include "mark/forbid.h"
#include "optimize/hook-loops.h"
#include "optimize/prune.h"
#include "owners/needs.h"

namespace g1wb {

namespace {

const unsigned ALL_HOMES = ~0U;
const int LIKELY = 800, EVEN = 500; /* permille */

/* The homes that the home_word HOME may stand for. Inlining has often made it a constant. */
unsigned homes_of_word(tree home, std::set<tree> *seen) {
  if (TREE_CODE(home) == INTEGER_CST)
    return compare_tree_int(home, HOME_NEW_BUFFER) > 0    ? IN_OBJECT
           : compare_tree_int(home, HOME_NEW_BUFFER) == 0 ? IN_NEW_BUFFER
           : integer_zerop(home)                          ? IN_UNKNOWN
                                                          : IN_AUTOMATIC | IN_ROOTS;
  if (TREE_CODE(home) != SSA_NAME || !seen->insert(home).second)
    return TREE_CODE(home) == SSA_NAME ? 0 : ALL_HOMES;
  gimple *definition = SSA_NAME_DEF_STMT(home);
  if (gimple_assign_cast_p(definition) && POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(definition))))
    return IN_OBJECT;
  unsigned homes = is_a<gphi *>(definition) ? 0 : ALL_HOMES;
  for (unsigned i = 0; is_a<gphi *>(definition) && i < gimple_phi_num_args(definition); i++)
    homes |= homes_of_word(gimple_phi_arg_def(definition, i), seen);
  return homes;
}

class hook_emitter {
public:
  explicit hook_emitter(const hook_marker &marker)
      : m_marker(marker), m_choice(marker.plan().slots),
        m_landing_pad(lookup_stmt_eh_lp(marker.statement)),
        m_ends_block(stmt_ends_bb_p(marker.statement)), m_code(marker.statement) {}

  void emit() {
    emit_cases(m_marker.homes);
    if (m_ends_block)
      remove_edges_of_call(m_code.done());
  }

private:
  void emit_cases(unsigned homes);
  void call_barrier(const hook_function &barrier, tree owner);
  tree call(const hook_function &callee, const std::vector<tree> &arguments);

  const hook_marker &m_marker;
  const hook_choice &m_choice;
  int m_landing_pad;
  bool m_ends_block;
  cfg_builder m_code;
};

tree hook_emitter::call(const hook_function &callee, const std::vector<tree> &arguments) {
  note_hook_call(m_marker.plan().untyped);
  return m_code.call_program(callee.decl, arguments, m_landing_pad);
}

void hook_emitter::call_barrier(const hook_function &barrier, tree owner) {
  std::vector<tree> arguments;
  const hook_function &lookup = m_choice.state_lookup;
  if (barrier.takes_state && m_marker.has_state())
    arguments.push_back(m_marker.state);
  else if (barrier.takes_state)
    arguments.push_back(
        call(lookup, lookup.takes_owner ? std::vector<tree>{owner} : std::vector<tree>()));
  if (barrier.takes_owner)
    arguments.push_back(owner);

  hook_role role = m_marker.plan().role;
  if (barrier.role != ROLE_BUFFER || !barrier.takes_owner)
    arguments.push_back(m_marker.address);
  if (barrier.role == role && role != ROLE_BUFFER)
    arguments.push_back(m_marker.operand);
  else if (barrier.role != role)
    arguments.push_back(size_int(role == ROLE_BUFFER ? 0 : word_size()));
  call(barrier, arguments);
}

void hook_emitter::emit_cases(unsigned homes) {
  tree home = m_marker.home;
  auto word = [&](home_word value) { return build_int_cst(TREE_TYPE(home), value); };
  if (m_marker.plan().merged) /* the loop may have written nothing */
    m_code.branch_if(EQ_EXPR, m_marker.operand, size_zero_node, 1000 - LIKELY, m_code.done());
  if (!m_choice.hook.takes_owner) {
    if (homes & (IN_AUTOMATIC | IN_ROOTS))
      m_code.branch_if(EQ_EXPR, home, word(HOME_SCANNED), EVEN, m_code.done());
    call_barrier(m_choice.hook, NULL_TREE);
    return m_code.jump(m_code.done());
  }
  if (homes & IN_OBJECT) {
    basic_block no_object = homes & IN_UNKNOWN ? m_code.new_block() : m_code.done();
    if (homes != IN_OBJECT)
      m_code.branch_if(LE_EXPR, home, word(HOME_NEW_BUFFER), 1000 - LIKELY, no_object);
    call_barrier(m_choice.hook, home);
    m_code.jump(m_code.done());
    if (no_object == m_code.done())
      return;
    m_code.continue_in(no_object);
  }
  if (homes & ~(IN_OBJECT | IN_UNKNOWN))
    m_code.branch_if(NE_EXPR, home, word(HOME_UNKNOWN), LIKELY, m_code.done());
  if (m_choice.fallback.decl)
    call_barrier(m_choice.fallback, NULL_TREE);
  else
    call_barrier(m_choice.hook, call(m_choice.owner_lookup, {m_marker.address}));
  m_code.jump(m_code.done());
}

void lower(hook_marker marker) {
  std::set<tree> seen;
  const hook_function &hook = marker.plan().slots.hook;
  bool has_word = hook.takes_owner || marker.homes != IN_UNKNOWN;
  marker.homes &= has_word ? homes_of_word(marker.home, &seen) : ALL_HOMES;
  if (!homes_with_barrier(hook, marker.homes))
    return retire_marker(marker, reason_for_no_hook(marker.homes));
  hook_emitter(marker).emit();
  retire_marker(marker, may_fall_back(marker) ? INSERTED_FALLBACK : INSERTED_HOOK);
}

/* Splitting a block moves what follows, so going backwards moves each statement only once. */
void lower_all(const std::vector<hook_marker> &markers) {
  free_dominance_info(CDI_DOMINATORS);
  for (auto marker = markers.rbegin(); marker != markers.rend(); ++marker)
    lower(*marker);
  mark_virtual_operands_for_renaming(cfun);
}

void turn_into_asm(const hook_marker &marker) {
  gasm *second = build_hook_marker_asm(marker);
  gimple_move_vops(second, marker.statement);
  gimple_stmt_iterator position = gsi_for_stmt(marker.statement);
  gsi_replace(&position, second, false);
}

} // namespace

void prepare_hook_markers() {
  for (function *fun : functions_in_ssa()) {
    std::vector<hook_marker> markers = hook_markers_in(fun), at_once;
    if (markers.empty())
      continue;
    function_scope scope(fun);
    for (const hook_marker &marker : markers)
      if (!optimize || optimize_debug || !options.elide ||
          !gimple_call_nothrow_p(as_a<gcall *>(marker.statement)))
        at_once.push_back(marker);
      else
        turn_into_asm(marker);
    lower_all(at_once);
    finish_changes();
  }
}

void lower_hook_markers() {
  for (function *fun : functions_in_ssa()) {
    if (!has_markers(fun))
      continue;
    function_scope scope(fun);
    unsigned todo = finish_pruning(fun);
    if (merge_hook_loops(fun))
      update_ssa(TODO_update_ssa);
    lower_all(hook_markers_in(fun));
    finish_changes();
    if (todo & TODO_update_address_taken)
      execute_update_addresses_taken();
    free_dominance_info(CDI_DOMINATORS);
  }
}

} // namespace g1wb
