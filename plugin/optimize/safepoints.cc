/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The list of statements that could collect, and the numbering of the stretches between them. */
#include "optimize/safepoints.h"

#include "mark/hook-marker.h"
#include "mark/marker.h"
#include "mark/observers.h"

namespace g1wb {

namespace {

/* Builtins with side effects that run none of the program's code, and do not synchronise. */
bool is_quiet_builtin(const gcall *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return false;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  case BUILT_IN_MEMCPY:
  case BUILT_IN_MEMMOVE:
  case BUILT_IN_MEMPCPY:
  case BUILT_IN_MEMSET:
  case BUILT_IN_MEMCPY_CHK:
  case BUILT_IN_MEMMOVE_CHK:
  case BUILT_IN_MEMSET_CHK:
  case BUILT_IN_PREFETCH:
    return true;
  default:
    return false;
  }
}

const int UNVISITED = INT_MIN;

} // namespace

bool could_collect(gimple *statement) {
  if (is_gimple_debug(statement) || gimple_clobber_p(statement) || is_hook_marker(statement))
    return false;
  if (is_a<gasm *>(statement) || gimple_has_volatile_ops(statement))
    return true;
  gcall *call = dyn_cast<gcall *>(statement);
  if (!call)
    return stmt_could_throw_p(cfun, statement);
  if (is_marker_function(gimple_call_fndecl(call)) || is_young_marker(call) ||
      is_quiet_builtin(call) || is_check_of_write(call))
    return false;
  return gimple_has_side_effects(call) || stmt_could_throw_p(cfun, call);
}

std::vector<gimple *> statements_of_quiet_loop(class loop *loop) {
  std::vector<gimple *> statements;
  bool is_quiet = !get_loop_exit_edges(loop).is_empty();
  basic_block *blocks = get_loop_body(loop);
  for (unsigned i = 0; i < loop->num_nodes; i++) {
    /* In an irreducible loop a block may run twice in an iteration, or on both sides of an exit. */
    is_quiet &= !bb_has_abnormal_pred(blocks[i]) &&
                !has_abnormal_or_eh_outgoing_edge_p(blocks[i]) &&
                !(blocks[i]->flags & BB_IRREDUCIBLE_LOOP);
    for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at))
      statements.push_back(gsi_stmt(at));
  }
  free(blocks);
  if (!is_quiet || std::any_of(statements.begin(), statements.end(), could_collect))
    statements.clear();
  return statements;
}

/* An epoch's number says where it begins. At the start of block i it is i. After the last statement
   of block i that could collect, it is -1 - i. After an earlier one, it is a fresh number above all
   i. */
epoch_map::epoch_map(function *fun)
    : m_start(last_basic_block_for_fn(fun), UNVISITED), m_collects(m_start.size()) {
  int next_number = m_start.size();
  basic_block block;
  FOR_EACH_BB_FN (block, fun) {
    std::vector<gimple *> markers;
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i))
      if (could_collect(gsi_stmt(i))) {
        m_collects[block->index] = true;
        markers.clear();
        next_number++;
      } else if (m_collects[block->index] &&
                 (is_gimple_call(gsi_stmt(i)) || is_hook_marker(gsi_stmt(i)))) {
        markers.push_back(gsi_stmt(i));
        m_after_collection[gsi_stmt(i)] = next_number;
      }
    for (gimple *marker : markers)
      m_after_collection[marker] = at_end(block);
  }

  /* A block continues the epoch of its predecessors if they agree, and else begins its own. */
  std::vector<int> order(n_basic_blocks_for_fn(fun));
  order.resize(pre_and_rev_post_order_compute_fn(fun, NULL, order.data(), false));
  m_start[ENTRY_BLOCK] = ENTRY_BLOCK;
  for (bool changed = true; changed;) {
    changed = false;
    for (int index : order) {
      int epoch = m_start[index] == index ? index : UNVISITED;
      for (edge way : edges_into(BASIC_BLOCK_FOR_FN(fun, index)))
        if (at_end(way->src) != UNVISITED && at_end(way->src) != epoch)
          epoch = epoch == UNVISITED ? at_end(way->src) : index;
      changed |= epoch != m_start[index];
      m_start[index] = epoch;
    }
  }
}

int epoch_map::at(gimple *statement) const {
  auto found = m_after_collection.find(statement);
  return found == m_after_collection.end() ? at_start(gimple_bb(statement)) : found->second;
}

} // namespace g1wb
