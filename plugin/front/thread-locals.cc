/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds those variables in GENERIC, and puts their tests before the body. */
#include "front/thread-locals.h"

#include "base/arguments.h"
#include "base/runtime-symbols.h"
#include "base/walks.h"
#include "report/unit-table.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

std::map<unsigned, tree> flags; /* by the UID of their variables */

std::vector<tree> lvalues_changed_by(tree node) {
  tree_code code = TREE_CODE(node);
  if (code == MODIFY_EXPR || code == ADDR_EXPR || code == PREINCREMENT_EXPR ||
      code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR || code == POSTDECREMENT_EXPR)
    return {TREE_OPERAND(node, 0)};
  std::vector<tree> outputs;
  for (tree list = code == ASM_EXPR ? ASM_OUTPUTS(node) : NULL_TREE; list; list = TREE_CHAIN(list))
    outputs.push_back(TREE_VALUE(list));
  return outputs;
}

tree flag_for(tree variable) {
  tree &flag = flags[DECL_UID(variable)];
  if (!flag) {
    flag = new_unit_variable("is_known", boolean_type_node);
    set_decl_tls_model(flag, TLS_MODEL_GLOBAL_DYNAMIC);
    set_decl_tls_model(flag, MAX(decl_default_tls_model(flag), DECL_TLS_MODEL(variable)));
  }
  return flag;
}

/* Not `extern __thread void *table[]`. */
bool has_known_size(tree variable) {
  return DECL_SIZE_UNIT(variable) &&
         !(DECL_EXTERNAL(variable) && has_flexible_array(TREE_TYPE(variable)));
}

tree announcement(tree variable, const std::string &layout) {
  TREE_ADDRESSABLE(variable) = 1;
  tree flag = flag_for(variable);
  tree call = runtime::g1wb_gc_add_thread_local_.call(
      {build_fold_addr_expr(variable),
       has_known_size(variable) ? DECL_SIZE_UNIT(variable) : size_zero_node,
       build_fold_addr_expr(layout_variable(layout, names_of_variable(variable)))});
  tree both = build2(COMPOUND_EXPR, void_type_node,
                     build2(MODIFY_EXPR, void_type_node, flag, boolean_true_node), call);
  tree seldom =
      build2(COMPOUND_EXPR, void_type_node, build_predict_expr(PRED_COLD_LABEL, NOT_TAKEN), both);
  return build3(COND_EXPR, void_type_node, flag, build_empty_stmt(UNKNOWN_LOCATION), seldom);
}

void announce_in(tree &body) {
  std::set<tree> seen;
  tree code = NULL_TREE;
  for_each_node(body, [&](tree node) {
    for (tree lvalue : lvalues_changed_by(node)) {
      tree variable = get_base_address(lvalue);
      if (!variable || !VAR_P(variable) || !DECL_THREAD_LOCAL_P(variable) ||
          has_prefix(name_of(variable), "g1wb") || !seen.insert(variable).second)
        continue;
      std::string layout = has_known_size(variable) ? layout_of_variable(variable)
                                                    : std::string{G1WB_WORD_AMBIGUOUS};
      if (!layout.empty())
        append_to_statement_list_force(announcement(variable, layout), &code);
    }
  });
  if (code) {
    tree &inner = statements_of_body(body);
    append_to_statement_list_force(inner, &code);
    inner = code;
  }
}

} // namespace

void announce_thread_locals(tree function) {
  if (options.gc == GC_OFF)
    return;
  std::vector<tree> regions; /* other threads run these */
  for_each_node(DECL_SAVED_TREE(function), [&](tree node) {
    if (TREE_CODE(node) == OMP_PARALLEL || TREE_CODE(node) == OMP_TASK)
      regions.push_back(node);
  });
  announce_in(DECL_SAVED_TREE(function));
  for (tree region : regions)
    if (OMP_BODY(region))
      announce_in(OMP_BODY(region));
}

} // namespace g1wb
