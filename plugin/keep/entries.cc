/* SPDX-License-Identifier: GPL-3.0-or-later */
/* It comes after all inlining, so only whole functions pay for it. */
#include "keep/entries.h"

#include "base/walks.h"
#include "front/heap-uses.h"
#include "lower/cfg-builder.h"
#include "types/annotations.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

/* A resolver may run before there are thread-local variables. */
bool may_be_callback(cgraph_node *node) {
  bool is_seen = false;
  std::vector<symtab_node *> names = {node};
  for (size_t i = 0; i < names.size(); i++) {
    if (names[i]->ifunc_resolver)
      return false;
    is_seen |= TREE_PUBLIC(names[i]->decl) || names[i]->address_taken;
    ipa_ref *alias;
    FOR_EACH_ALIAS(names[i], alias)
    names.push_back(alias->referring);
  }
  return is_seen && !annotation(node->decl, "naked") && !annotation(node->decl, "interrupt") &&
         !annotation(node->decl, "no_caller_saved_registers");
}

bool may_handle_reference(gimple *statement) {
  if (is_gimple_call(statement)) {
    tree callee = gimple_call_fndecl(statement);
    bool is_given_memory = gimple_vdef(statement) && gimple_call_num_args(statement);
    return !gimple_call_internal_p(statement) &&
           (is_given_memory || !callee || !is_of_system(callee));
  }
  if (!gimple_vuse(statement) || !is_gimple_assign(statement) || gimple_clobber_p(statement))
    return false;
  tree type = TREE_TYPE(gimple_assign_lhs(statement));
  return int_size_in_bytes(type) < 0 || int_size_in_bytes(type) >= word_size();
}

bool can_call_itself(function *fun) {
  for (tree parameter = DECL_ARGUMENTS(fun->decl); parameter; parameter = DECL_CHAIN(parameter))
    if (int_size_in_bytes(TREE_TYPE(parameter)) < 0 || DECL_BY_REFERENCE(parameter))
      return false;
  tree result = TREE_TYPE(DECL_RESULT(fun->decl));
  return !stdarg_p(TREE_TYPE(fun->decl)) && !fun->static_chain_decl &&
         !(flags_from_decl_or_type(fun->decl) & (ECF_NORETURN | ECF_RETURNS_TWICE)) &&
         (VOID_TYPE_P(result) || int_size_in_bytes(result) >= 0);
}

void call_again(function *fun, tree ticket, cfg_builder *code) {
  auto_vec<tree> arguments;
  for (tree parameter = DECL_ARGUMENTS(fun->decl); parameter; parameter = DECL_CHAIN(parameter)) {
    tree value = parameter;
    if (is_gimple_reg_type(TREE_TYPE(parameter))) {
      value = is_gimple_reg(parameter) ? get_or_create_ssa_default_def(fun, parameter)
                                       : code->load(parameter);
      value = code->convert(DECL_ARG_TYPE(parameter), value);
    }
    arguments.safe_push(value);
  }
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(DECL_RESULT(fun->decl)));
  tree result = VOID_TYPE_P(type)          ? NULL_TREE
                : is_gimple_reg_type(type) ? make_ssa_name(type)
                                           : create_tmp_var(type);
  gcall *call = gimple_build_call_vec(fun->decl, arguments);
  gimple_call_set_lhs(call, result);
  code->append(call);
  code->call(runtime::g1wb_gc_leave_, {ticket});
  code->end_function(result);
}

/* Gives the variable for the ticket. */
tree leave_at_returns(const std::vector<gimple *> &statements) {
  tree ticket = create_tmp_var(integer_type_node);
  TREE_ADDRESSABLE(ticket) = 1; /* so that it needs no SSA names */
  for (gimple *statement : statements) {
    if (gcall *call = dyn_cast<gcall *>(statement))
      gimple_call_set_tail(call, gimple_call_must_tail_p(call));
    if (!is_a<greturn *>(statement))
      continue;
    tree value = make_ssa_name(integer_type_node);
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_before(&at, gimple_build_assign(value, ticket), GSI_SAME_STMT);
    gsi_insert_before(&at, gimple_build_call(runtime::g1wb_gc_leave_.decl(), 1, value),
                      GSI_SAME_STMT);
  }
  return ticket;
}

} // namespace

unsigned guard_entry(function *fun) {
  unsigned uses = heap_uses_of(fun->decl);
  if (!uses || seen_error() || !may_be_callback(cgraph_node::get(fun->decl)))
    return 0;
  std::vector<gimple *> statements = statements_in(fun);
  if (!(uses & G1WB_USES_SLOTS) &&
      std::none_of(statements.begin(), statements.end(), may_handle_reference))
    return 0;
  bool calls_itself = can_call_itself(fun);
  if (!calls_itself)
    uses &= ~G1WB_USES_RESULTS;
  if (gives_pointers(TREE_TYPE(fun->decl)))
    uses |= G1WB_GIVES_POINTERS;
  tree kept_ticket =
      uses & G1WB_USES_SLOTS && !calls_itself ? leave_at_returns(statements) : NULL_TREE;

  tree flag = runtime::g1wb_gc_is_inside_.decl(unsigned_char_type_node);
  set_decl_tls_model(flag, TLS_MODEL_INITIAL_EXEC);
  tree is_inside = make_ssa_name(unsigned_char_type_node);
  gimple *load = gimple_build_assign(is_inside, flag);
  gimple_set_location(load, DECL_SOURCE_LOCATION(fun->decl));
  free_dominance_info(CDI_DOMINATORS);
  basic_block first = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fun)));
  gimple_stmt_iterator start = gsi_start_bb(first);
  gsi_insert_after(&start, load, GSI_NEW_STMT);

  cfg_builder code(load);
  if (kept_ticket)
    code.store(kept_ticket, integer_zero_node);
  code.branch_if(NE_EXPR, is_inside, build_zero_cst(unsigned_char_type_node), 1000, code.done());
  tree ticket = code.call(runtime::g1wb_gc_enter_, {build_int_cst(unsigned_type_node, uses),
                                                    build_fold_addr_expr(fun->decl)});
  if (kept_ticket)
    code.store(kept_ticket, ticket);
  if (calls_itself && uses & (G1WB_USES_SLOTS | G1WB_USES_RESULTS)) {
    code.branch_if(EQ_EXPR, ticket, integer_zero_node, 500, code.done());
    call_again(fun, ticket, &code);
  } else {
    code.jump(code.done());
  }
  mark_virtual_operands_for_renaming(fun);
  return TODO_update_ssa;
}

} // namespace g1wb
