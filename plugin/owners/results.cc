/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows each value that a function returns back to a parameter, or to a fixed home. */
#include "owners/results.h"

#include "base/function-scope.h"
#include "owners/handovers.h"
#include "owners/helpers.h"
#include "owners/moves.h"
#include "owners/steps.h"

namespace g1wb {

namespace {

/* The parameter that the address of an object is, through casts alone. Otherwise null. */
tree parameter_behind(tree address) {
  STRIP_NOPS(address);
  while (TREE_CODE(address) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(address)) {
    gimple *definition = SSA_NAME_DEF_STMT(address);
    if (step_of(address).kind != SAME ||
        !(gimple_assign_cast_p(definition) || gimple_assign_ssa_name_copy_p(definition)))
      return NULL_TREE;
    address = gimple_assign_rhs1(definition);
  }
  return TREE_CODE(address) == SSA_NAME && TREE_CODE(SSA_NAME_VAR(address)) == PARM_DECL
             ? address
             : NULL_TREE;
}

class result_search {
public:
  step summarise(function *fun) {
    m_fun = fun;
    for (edge way : edges_into(EXIT_BLOCK_PTR_FOR_FN(fun)))
      if (greturn *end = safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_bb(way->src))))
        if (tree value = gimple_return_retval(end))
          follow(value, before(end), false, false);
    return m_summary;
  }

private:
  void follow(tree pointer, program_point use, bool is_holder, bool had_escaped) {
    tree base = base_of(pointer);
    handover latest = latest_handover(base, use);
    if (latest.is_in_doubt)
      return conclude(fixed_step(IN_UNKNOWN));
    had_escaped = had_escaped || has_escaped(base, use);
    step made = latest.giving_store ? step_of_buffer(gimple_assign_lhs(latest.giving_store))
                                    : step_of(base);
    if (made.kind != FIXED && may_have_moved(m_fun, base, latest.giving_store, use))
      return conclude(fixed_step(IN_UNKNOWN));
    switch (made.kind) {
    case OWNED:
      return follow(made.from,
                    before(latest.giving_store ? latest.giving_store : SSA_NAME_DEF_STMT(base)),
                    true, false);
    case MERGE:
      if (m_merges.insert(std::make_tuple(base, is_holder, had_escaped)).second) {
        gphi *merge = as_a<gphi *>(SSA_NAME_DEF_STMT(base));
        for (unsigned i = 0; i < gimple_phi_num_args(merge); i++)
          follow(gimple_phi_arg_def(merge, i), end_of(gimple_phi_arg_edge(merge, i)->src),
                 is_holder, had_escaped);
      }
      return;
    case PARAMETER: /* the caller sees for itself what the call does to its argument */
      return conclude({is_holder ? OWNED : SAME, base, 0});
    case OBJECT:
      made.from = parameter_behind(made.from);
      return conclude(made.from ? made : fixed_step(IN_UNKNOWN));
    default:
      bool is_kept = made.homes == IN_ROOTS ||
                     (made.homes == IN_NEW_BUFFER && !had_escaped && !is_stored_unseen(base));
      if (made.homes != IN_NOTHING)
        conclude(is_kept && !is_holder ? made : fixed_step(IN_UNKNOWN));
    }
  }

  void conclude(const step &found) {
    bool agrees = found.kind == m_summary.kind && found.from == m_summary.from &&
                  found.homes == m_summary.homes;
    m_summary = agrees || m_summary.homes == IN_NOTHING ? found : fixed_step(IN_UNKNOWN);
  }

  function *m_fun = NULL;
  step m_summary = fixed_step(IN_NOTHING);
  std::set<std::tuple<tree, bool, bool>> m_merges;
};

/* Callees come first. Within a recursion, a call that is not yet summarised has an unknown result.
 */
void summarise_once(function *fun, std::set<function *> *seen) {
  if (!seen->insert(fun).second)
    return;
  for (cgraph_edge *edge = cgraph_node::get(fun->decl)->callees; edge; edge = edge->next_callee)
    if (function *callee = edge->call_stmt ? body_of_callee(edge->call_stmt) : NULL)
      summarise_once(callee, seen);
  if (can_be_reference(TREE_TYPE(TREE_TYPE(fun->decl))))
    note_result(fun, result_search().summarise(fun));
}

} // namespace

void summarise_results() {
  std::set<function *> seen;
  for (function *fun : functions_in_ssa())
    summarise_once(fun, &seen);
}

} // namespace g1wb
