/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gimplifies new code, and splices it in beside a statement or on the way of a jump. */
#include "base/insertion.h"

namespace g1wb {

insertion::insertion(const gimple *statement)
    : m_outer_location(input_location), m_scope(gimple_build_bind(NULL_TREE, NULL, NULL_TREE)) {
  input_location = statement_location(statement);
  push_gimplify_context();
}

insertion::~insertion() {
  pop_gimplify_context(m_scope);
  input_location = m_outer_location;
}

tree insertion::temporary(tree type) {
  return create_tmp_var(TYPE_MAIN_VARIANT(type));
}

tree insertion::snapshot(tree value) {
  if (CONSTANT_CLASS_P(value))
    return value;
  tree copy = temporary(TREE_TYPE(value));
  add_before(build2(MODIFY_EXPR, TREE_TYPE(copy), copy, value));
  return copy;
}

tree insertion::result_of(gcall *call) {
  if (!gimple_call_lhs(call))
    gimple_call_set_lhs(call, temporary(gimple_call_return_type(call)));
  return gimple_call_lhs(call);
}

void insertion::add_before(tree code) {
  m_before.push_back(code);
}

void insertion::add_after(tree code, tree guard) {
  m_after.push_back(guard ? build3(COND_EXPR, void_type_node, guard, code, NULL_TREE) : code);
}

gimple_seq insertion::gimplified(const std::vector<tree> &code) {
  gimple_seq sequence = NULL;
  for (tree statement : code)
    gimplify_and_add(unshare_expr(statement), &sequence);
  annotate_all_with_location(sequence, input_location);
  return sequence;
}

void insertion::commit(gimple_stmt_iterator first, gimple_stmt_iterator *last) {
  gimple_bind_set_body(m_scope, gimplified(m_before));
  gsi_insert_before(&first, m_scope, GSI_SAME_STMT);

  /* Code is added only after a library function or an allocator, so no recursion needs musttail. */
  if (gcall *call = m_after.empty() ? NULL : dyn_cast<gcall *>(gsi_stmt(*last)))
    gimple_call_set_must_tail(call, false);

  gasm *jump = dyn_cast<gasm *>(gsi_stmt(*last));
  gimple_seq detours = NULL;
  for (unsigned i = 0; jump && !m_after.empty() && i < gimple_asm_nlabels(jump); i++)
    add_detour(&TREE_VALUE(gimple_asm_label_op(jump, i)), gimplified(m_after), &detours);
  place_detours(last, detours);
  gsi_insert_seq_after(last, gimplified(m_after), GSI_CONTINUE_LINKING);
}

gimple_seq insertion::enclose(gimple_seq code) {
  annotate_all_with_location(code, input_location);
  gimple_bind_set_body(m_scope, code);
  return gimple_seq_alloc_with_stmt(m_scope);
}

void add_detour(tree *label, gimple_seq code, gimple_seq *detours) {
  tree entry = create_artificial_label(input_location);
  gimple_seq_add_stmt(detours, gimple_build_label(entry));
  gimple_seq_add_seq(detours, code);
  gimple_seq_add_stmt(detours, gimple_build_goto(*label));
  *label = entry;
}

void place_detours(gimple_stmt_iterator *position, gimple_seq detours) {
  if (!detours)
    return;
  if (gimple_stmt_may_fallthru(gsi_stmt(*position))) {
    tree onward = create_artificial_label(input_location);
    gsi_insert_after(position, gimple_build_goto(onward), GSI_NEW_STMT);
    gimple_seq_add_stmt(&detours, gimple_build_label(onward));
  }
  gsi_insert_seq_after(position, detours, GSI_CONTINUE_LINKING);
}

void split_call_result(gimple_stmt_iterator *position) {
  gcall *call = as_a<gcall *>(gsi_stmt(*position));
  tree memory = gimple_call_lhs(call);
  if (!memory || is_gimple_reg(memory) || TREE_CODE(memory) == WITH_SIZE_EXPR ||
      int_size_in_bytes(TREE_TYPE(memory)) < 0 || (DECL_P(memory) && DECL_ARTIFICIAL(memory)))
    return;

  insertion around(call);
  tree result = around.temporary(TREE_TYPE(memory));
  gimple_call_set_lhs(call, result);
  around.add_after(build2(MODIFY_EXPR, void_type_node, memory, result));
  if (!is_gimple_reg(result)) /* lets its stack slot be shared */
    around.add_after(build2(MODIFY_EXPR, void_type_node, result, build_clobber(TREE_TYPE(result))));
  gimple_stmt_iterator end = *position;
  around.commit(*position, &end);
}

} // namespace g1wb
