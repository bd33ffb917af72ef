/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Removes a check if every path to it has had one, with no call or loop header since. */
#include "earlyret/repeated-checks.h"

#include "base/runtime-symbols.h"

namespace g1wb {

namespace {

/* If STATEMENT is the first test of a check, the value that it gives. */
tree polled_value(gimple *statement) {
  tree word = NULL_TREE, value = NULL_TREE;
  gasm *test = dyn_cast<gasm *>(statement);
  if (test && gimple_asm_ninputs(test) == 1 && gimple_asm_noutputs(test) == 1) {
    word = TREE_VALUE(gimple_asm_input_op(test, 0));
    value = TREE_VALUE(gimple_asm_output_op(test, 0));
  } else if (gimple_assign_load_p(statement)) {
    word = gimple_assign_rhs1(statement);
    value = gimple_assign_lhs(statement);
  }
  return word && VAR_P(word) && strcmp(name_of(word), runtime::g1wb_return_requests.name) == 0 &&
                 TREE_CODE(value) == SSA_NAME
             ? value
             : NULL_TREE;
}

bool may_wait_or_request(gimple *statement) {
  gcall *call = dyn_cast<gcall *>(statement);
  tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
  if (callee && (has_prefix(name_of(callee), runtime::g1wb_earlyret_claim.name) ||
                 runtime::g1wb_earlyret_redeem.is(callee)))
    return false;
  return call ? !gimple_inexpensive_call_p(call) || gimple_has_side_effects(call)
              : is_a<gasm *>(statement) || gimple_has_volatile_ops(statement);
}

} // namespace

unsigned remove_repeated_checks(function *fun) {
  std::vector<int> order(n_basic_blocks_for_fn(fun));
  order.resize(pre_and_rev_post_order_compute_fn(fun, NULL, order.data(), false));
  /* In reverse postorder, the entry block and the source of a back edge read as unchecked. */
  std::vector<bool> ends_checked(last_basic_block_for_fn(fun));
  unsigned todo = 0;
  for (int index : order) {
    basic_block block = BASIC_BLOCK_FOR_FN(fun, index);
    bool is_checked = true;
    for (edge way : edges_into(block))
      is_checked &= ends_checked[way->src->index];
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i)) {
      gimple *statement = gsi_stmt(i);
      tree value = polled_value(statement);
      if (value && is_checked) {
        unlink_stmt_vdef(statement);
        gsi_replace(&i, gimple_build_assign(value, build_zero_cst(TREE_TYPE(value))), false);
        todo = TODO_cleanup_cfg;
      }
      is_checked = value || (is_checked && !may_wait_or_request(statement));
    }
    ends_checked[index] = is_checked;
  }
  return todo;
}

} // namespace g1wb
