/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Goes back from each use of a name to its definition, and notes the calls on the way. */
#include "keep/live-values.h"

#include "base/runtime-symbols.h"
#include "optimize/safepoints.h"
#include "types/annotations.h"

namespace g1wb {

bool is_call_of_barrier(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  const char *name = name_of(callee);
  return is_hook(callee) || has_prefix(name, "g1_wb_") || has_prefix(name, "g1wb_post_") ||
         has_prefix(name, "g1wb_pre_") || runtime::g1wb_this_thread.is(callee);
}

bool is_call_that_could_collect(gimple *statement) {
  gcall *call = dyn_cast<gcall *>(statement);
  /* No thread waits at a fence, and hand-written barriers have one. */
  return call && !gimple_call_internal_p(call) && !is_call_of_barrier(call) &&
         !gimple_call_builtin_p(call, BUILT_IN_ATOMIC_THREAD_FENCE) &&
         !gimple_call_builtin_p(call, BUILT_IN_SYNC_SYNCHRONIZE) &&
         !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) && could_collect(call);
}

live_values::live_values(function *fun)
    : m_calls(last_basic_block_for_fn(fun)), m_leads_to_call(m_calls.size()) {
  std::vector<basic_block> pending;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i))
      if (is_call_that_could_collect(gsi_stmt(i))) {
        m_calls[block->index].push_back(gsi_stmt(i));
        pending.push_back(block);
      } else if (gimple_clobber_p(gsi_stmt(i))) {
        m_calls[block->index].push_back(gsi_stmt(i));
      }
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    if (!m_leads_to_call[block->index])
      for (edge way : edges_into(block))
        pending.push_back(way->src);
    m_leads_to_call[block->index] = true;
  }
}

void live_values::add(tree name) {
  const unsigned BLOCK_END = UINT_MAX;
  gimple *definition = SSA_NAME_DEF_STMT(name);
  basic_block home = gimple_bb(definition);
  if (home && !may_collect_from(home))
    return;

  std::vector<std::pair<basic_block, unsigned>> pending; /* it is live up to that statement */
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    gimple *user = USE_STMT(use);
    if (gphi *phi = dyn_cast<gphi *>(user))
      pending.push_back({gimple_phi_arg_edge(phi, PHI_ARG_INDEX_FROM_USE(use))->src, BLOCK_END});
    else if (!is_gimple_debug(user) && !gimple_clobber_p(user))
      pending.push_back({gimple_bb(user), gimple_uid(user)});
  }

  std::map<basic_block, unsigned> last_uses;
  while (!pending.empty()) {
    std::pair<basic_block, unsigned> place = pending.back();
    pending.pop_back();
    auto known = last_uses.insert(place);
    known.first->second = MAX(known.first->second, place.second);
    if (known.second && place.first != home)
      for (edge way : edges_into(place.first))
        pending.push_back({way->src, BLOCK_END});
  }
  for (const auto &last_use : last_uses)
    for (gimple *call : m_calls[last_use.first->index])
      if (gimple_uid(call) < last_use.second &&
          (last_use.first != home || gimple_uid(call) > gimple_uid(definition)))
        m_across[call].push_back(name);
}

} // namespace g1wb
