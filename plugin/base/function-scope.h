/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For the passes that work on the whole unit. GCC's API changes only the current function. */
#ifndef G1WB_BASE_FUNCTION_SCOPE_H
#define G1WB_BASE_FUNCTION_SCOPE_H

#include "base/gcc-api.h"

namespace g1wb {

/* While one exists, FUN is the current function. */
class function_scope {
public:
  explicit function_scope(function *fun) {
    push_cfun(fun);
  }
  ~function_scope() {
    pop_cfun();
  }
  function_scope(const function_scope &) = delete;
};

/* Call it after removing the call that ended BLOCK, which could throw or lead to a longjmp. */
inline void remove_edges_of_call(basic_block block) {
  free_dominance_info(CDI_DOMINATORS); /* or purging would delete blocks that are still in use */
  gimple_purge_dead_eh_edges(block);
  gimple_purge_dead_abnormal_call_edges(block);
}

/* Does for the current function what GCC does after each pass on a single one. */
inline void finish_changes() {
  gsi_commit_edge_inserts();
  cleanup_tree_cfg(TODO_update_ssa);
  update_ssa(TODO_update_ssa);
  free_dominance_info(CDI_DOMINATORS);
  cgraph_edge::rebuild_edges();
}

/* The functions with a body in SSA form, in the order of the source. */
inline std::vector<function *> functions_in_ssa() {
  std::vector<function *> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
  if (function *fun = DECL_STRUCT_FUNCTION(node->decl))
    if (gimple_in_ssa_p(fun))
      functions.push_back(fun);
  std::reverse(functions.begin(), functions.end());
  return functions;
}

} // namespace g1wb

#endif
