/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks a function in high GIMPLE, chooses the places for checks, and adds the exit. */
#include "earlyret/checks.h"

#include "base/asm-builder.h"
#include "base/insertion.h"
#include "base/lvalues.h"
#include "base/runtime-symbols.h"
#include "earlyret/eligibility.h"
#include "earlyret/holds.h"
#include "earlyret/quiet-calls.h"
#include "earlyret/tail-calls.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

class check_inserter {
public:
  check_inserter(tree function, gbind *body);

  void walk(gimple_seq *sequence, bool acquiring);
  void add_exit(gbind *body);

private:
  void visit_call(gimple_stmt_iterator *position);
  void visit_jump(gimple_stmt_iterator *position);
  void check_if_backward(const gimple *jump, tree *label, gimple_seq *detours);
  bool is_in_annotated_loop_test(gimple_stmt_iterator position) const;
  gimple_seq check(const gimple *place);

  const bool m_is_annotated;
  tree m_exit;
  tree m_ticket = NULL_TREE; /* of the request that a check took; null until there is a check */
  std::set<const gimple *> m_tail_calls;
  std::map<tree, gimple_stmt_iterator> m_passed_labels;
  bool m_has_annotated_loops;
  bool m_test_has_call = false; /* so the pragma's loop needs a check at its exit */
};

tree find_loop_annotation(gimple_stmt_iterator *position, bool *handled, walk_stmt_info *) {
  *handled = gimple_call_internal_p(gsi_stmt(*position), IFN_ANNOTATE);
  return *handled ? void_node : NULL_TREE;
}

/* In `return next(vm);` a check after the call would make it no tail call, and an interpreter that
   jumps from handler to handler would overflow its stack. So the check goes before such a call.
   Only a G1WB_EARLYRET function keeps it after, since requests are meant for that function. */
check_inserter::check_inserter(tree function, gbind *body)
    : m_is_annotated(annotation(function, ATTR_EARLYRET)),
      m_exit(create_artificial_label(DECL_SOURCE_LOCATION(function))) {
  walk_stmt_info search = {};
  m_has_annotated_loops = walk_gimple_seq(body, find_loop_annotation, NULL, &search);
  if (!m_is_annotated)
    m_tail_calls = find_tail_calls(gimple_bind_body(body));
}

/* Appends a test of a word that other threads write. */
tree poll(tree lvalue, gimple_seq *code) {
  asm_recipe recipe = arch_poll_word();
  if (recipe.text) {
    tree nonzero = create_tmp_var(boolean_type_node);
    gasm *test = build_asm(recipe, nonzero, {lvalue});
    gimple_asm_set_volatile(test, true);
    gimple_asm_set_inline(test, true);
    gimple_seq_add_stmt(code, test);
    return nonzero;
  }
  if (flag_sanitize & SANITIZE_THREAD)
    lvalue = atomic_word_load(build_fold_addr_expr(lvalue));
  return build2(NE_EXPR, boolean_type_node, lvalue, build_zero_cst(TREE_TYPE(lvalue)));
}

bool is_jump(const gimple *statement) {
  return gimple_code(statement) == GIMPLE_COND || gimple_code(statement) == GIMPLE_GOTO ||
         gimple_code(statement) == GIMPLE_ASM;
}

tree claim_request(int kinds) {
  switch (kinds) {
  case G1WB_RETURN_VOID:
    return runtime::g1wb_earlyret_claim_void.call({});
  case G1WB_RETURN_INT:
    return runtime::g1wb_earlyret_claim_int.call({});
  case G1WB_RETURN_REF:
    return runtime::g1wb_earlyret_claim_ref.call({});
  default:
    return runtime::g1wb_earlyret_claim.call({build_int_cst(unsigned_type_node, kinds)});
  }
}

/* Nearly always no thread has a request, and one global word says so. That is cheaper than reaching
   thread-local storage, which is only the second test.

   For the sake of size, earlyret=all leaves that test to the runtime. After a call it also gives
   the first test even odds: GCC then jumps over the rest in two bytes, and needs no jump back. */
gimple_seq check_inserter::check(const gimple *place) {
  if (!m_ticket) {
    m_ticket = create_tmp_var_raw(pointer_sized_int_node, "ticket");
    gimple_add_tmp_var(m_ticket);
  }
  insertion scope(place);
  gimple_seq code = NULL;
  tree onward = create_artificial_label(input_location);
  auto go_on_unless = [&](tree condition, const REAL_VALUE_TYPE &odds_of_going_on = dconst1) {
    tree hint = build_call_expr(builtin_decl_explicit(BUILT_IN_EXPECT_WITH_PROBABILITY), 3,
                                fold_convert(long_integer_type_node, condition),
                                build_zero_cst(long_integer_type_node),
                                build_real(double_type_node, odds_of_going_on));
    gimplify_and_add(build3(COND_EXPR, void_type_node,
                            fold_build2(EQ_EXPR, boolean_type_node, hint,
                                        build_zero_cst(long_integer_type_node)),
                            build1(GOTO_EXPR, void_type_node, onward), NULL_TREE),
                     &code);
  };

  tree word = build_qualified_type(pointer_sized_int_node, TYPE_QUAL_VOLATILE);
  go_on_unless(poll(runtime::g1wb_return_requests.decl(word), &code),
               !m_is_annotated && !is_jump(place) ? dconsthalf : dconst1);
  if (m_is_annotated && arch_rereads_thread_pointer()) {
    tree thread = get_initialized_tmp_var(current_thread(), &code, NULL, false);
    go_on_unless(poll(as_volatile(thread_word(thread, G1WB_THREAD_RETURN_PENDING)), &code));
  }
  int kinds = accepted_requests(TREE_TYPE(TREE_TYPE(cfun->decl)));
  gimplify_assign(m_ticket, claim_request(kinds), &code);
  go_on_unless(m_ticket);
  gimple_seq_add_stmt(&code, gimple_build_goto(m_exit));
  gimple_seq_add_stmt(&code, gimple_build_label(onward));
  return scope.enclose(code);
}

/* In `x = acquire();`, where x has a cleanup, a check between the call and the assignment would
   leak what was acquired. If the call at POSITION is such a one, this moves on to
   the assignment. */
bool advance_to_guarded_variable(gimple_stmt_iterator *position) {
  gimple_stmt_iterator step = *position;
  for (tree value = gimple_get_lhs(gsi_stmt(step)); value;) {
    tree variable = get_base_address(value);
    if (variable && VAR_P(variable) && annotation(variable, "cleanup")) {
      *position = step;
      return true;
    }
    gsi_next(&step);
    gassign *use = gsi_end_p(step) ? NULL : dyn_cast<gassign *>(gsi_stmt(step));
    value = use && gimple_assign_rhs1(use) == value ? gimple_assign_lhs(use) : NULL_TREE;
  }
  return false;
}

/* Whether the statement before the condition at POSITION stands for a `#pragma GCC unroll` or the
   like. GCC finds that only in a loop's first or last block, so no check may come between. */
bool is_annotated_loop_test(gimple_stmt_iterator position) {
  if (!is_a<gcond *>(gsi_stmt(position)))
    return false;
  gsi_prev_nondebug(&position);
  return !gsi_end_p(position) && gimple_call_internal_p(gsi_stmt(position), IFN_ANNOTATE);
}

/* Whether POSITION is in the test of such a loop, as the call is in
   `goto test; body: ...; test: if (more()) goto body;`. */
bool check_inserter::is_in_annotated_loop_test(gimple_stmt_iterator position) const {
  gimple_stmt_iterator end = position;
  while (!gsi_end_p(end) && !is_a<glabel *>(gsi_stmt(end)) && !is_a<gcond *>(gsi_stmt(end)))
    gsi_next(&end);
  if (gsi_end_p(end) || !is_annotated_loop_test(end))
    return false;
  auto body = m_passed_labels.find(gimple_cond_true_label(as_a<gcond *>(gsi_stmt(end))));
  if (body == m_passed_labels.end())
    return false;
  gimple_stmt_iterator entry = body->second;
  gsi_prev_nondebug(&entry);
  while (!gsi_end_p(position) && !is_a<glabel *>(gsi_stmt(position)))
    gsi_prev(&position);
  return !gsi_end_p(entry) && !gsi_end_p(position) && is_a<ggoto *>(gsi_stmt(entry)) &&
         gimple_goto_dest(gsi_stmt(entry)) ==
             gimple_label_label(as_a<glabel *>(gsi_stmt(position)));
}

/* The tail call in `static inline int f(x) { return g(x, 0); }` needs no check: f's caller has one
   right after it. An endless chain of tail calls still has a check, since g is not inline, and so
   is no such wrapper. */
bool is_call_of_wrapper(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return DECL_DECLARED_INLINE_P(cfun->decl) && !TREE_PUBLIC(cfun->decl) && callee &&
         !DECL_DECLARED_INLINE_P(callee) && !annotation(callee, ATTR_NO_EARLYRET);
}

void check_inserter::visit_call(gimple_stmt_iterator *position) {
  gcall *call = as_a<gcall *>(gsi_stmt(*position));
  if (!is_real_call(call) || (!m_is_annotated && is_quiet_call(call)))
    return;
  if (m_tail_calls.count(call) || gimple_call_must_tail_p(call)) {
    if (m_is_annotated || !is_call_of_wrapper(call))
      gsi_insert_seq_before(position, check(call), GSI_SAME_STMT);
    return;
  }
  if (m_has_annotated_loops && is_in_annotated_loop_test(*position)) {
    m_test_has_call = true;
    return;
  }
  if (!advance_to_guarded_variable(position))
    split_call_result(position); /* the assignment is part of the abandoned expression */
  gsi_insert_seq_after(position, check(gsi_stmt(*position)), GSI_CONTINUE_LINKING);
}

/* Every cycle has a jump to a label that stands earlier in the text. */
void check_inserter::check_if_backward(const gimple *jump, tree *label, gimple_seq *detours) {
  if (m_passed_labels.count(*label))
    add_detour(label, check(jump), detours);
}

void check_inserter::visit_jump(gimple_stmt_iterator *position) {
  gimple *jump = gsi_stmt(*position);
  gimple_seq detours = NULL;
  if (is_annotated_loop_test(*position) && m_passed_labels.count(gimple_op(jump, 2))) {
    gimple_stmt_iterator top = m_passed_labels[gimple_op(jump, 2)];
    gsi_insert_seq_after(&top, check(jump), GSI_SAME_STMT);
    if (std::exchange(m_test_has_call, false))
      add_detour(gimple_op_ptr(jump, 3), check(jump), &detours);
  } else if (is_a<gcond *>(jump)) {
    check_if_backward(jump, gimple_op_ptr(jump, 2), &detours);
    check_if_backward(jump, gimple_op_ptr(jump, 3), &detours);
  } else if (gasm *assembly = dyn_cast<gasm *>(jump)) {
    for (unsigned i = 0; i < gimple_asm_nlabels(assembly); i++)
      check_if_backward(jump, &TREE_VALUE(gimple_asm_label_op(assembly, i)), &detours);
  } else if (computed_goto_p(jump) || m_passed_labels.count(gimple_goto_dest(jump))) {
    gsi_insert_seq_before(position, check(jump), GSI_SAME_STMT);
  }
  place_detours(position, detours);
}

/* ACQUIRING is true inside the initialiser of `T x CLEANUP = acquire();`. The handler is not armed
   yet, so a return from there would leak x. The check stands where the handler is armed instead.

   The walk does not enter the handlers themselves, nor OpenMP regions, which no jump may leave. */
void check_inserter::walk(gimple_seq *sequence, bool acquiring) {
  bool acquiring_here = false;
  for (gimple_stmt_iterator i = gsi_start(*sequence); !gsi_end_p(i);) {
    gimple *statement = gsi_stmt(i);
    if (glabel *label = dyn_cast<glabel *>(statement)) {
      if (strcmp(name_of(gimple_label_label(label)), ACQUISITION) == 0) {
        acquiring_here = true;
        gsi_remove(&i, true);
        continue;
      }
      m_passed_labels[gimple_label_label(label)] = i;
    } else if (gbind *scope = dyn_cast<gbind *>(statement)) {
      walk(gimple_bind_body_ptr(scope), acquiring || acquiring_here);
    } else if (gtry *guarded = dyn_cast<gtry *>(statement)) {
      walk(gimple_try_eval_ptr(guarded), acquiring);
      gimple_stmt_iterator armed = gsi_start(*gimple_try_eval_ptr(guarded));
      if (std::exchange(acquiring_here, false) && !acquiring)
        gsi_insert_seq_before(&armed, check(guarded), GSI_SAME_STMT);
    } else if (!acquiring && !acquiring_here) {
      if (is_gimple_call(statement))
        visit_call(&i);
      else if (is_jump(statement))
        visit_jump(&i);
    }
    gsi_next(&i);
  }
}

/* The value of TYPE that the runtime gives as 64 BITS. */
tree value_from_bits(tree type, tree bits) {
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return fold_convert(type,
                        build2(NE_EXPR, boolean_type_node, bits, build_zero_cst(TREE_TYPE(bits))));
  if (INTEGRAL_TYPE_P(type))
    return fold_convert(type, bits);
  tree same_size =
      fold_convert(build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true), bits);
  return POINTER_TYPE_P(type) ? fold_convert(type, same_size)
                              : build1(VIEW_CONVERT_EXPR, type, same_size);
}

void check_inserter::add_exit(gbind *body) {
  if (!m_ticket)
    return;
  insertion scope(body);
  input_location = cfun->function_end_locus;
  tree value = runtime::g1wb_earlyret_redeem.call({m_ticket});
  tree result = DECL_RESULT(cfun->decl);

  gimple_seq code = NULL;
  gimple_seq_add_stmt(&code, gimple_build_label(m_exit));
  if (VOID_TYPE_P(TREE_TYPE(result))) {
    gimplify_and_add(value, &code);
    value = NULL_TREE;
  } else {
    /* The result may be of a promoted type. */
    value = value_from_bits(TREE_TYPE(TREE_TYPE(cfun->decl)), value);
    value = build2(MODIFY_EXPR, TREE_TYPE(result), result, fold_convert(TREE_TYPE(result), value));
  }
  gimplify_and_add(build1(RETURN_EXPR, void_type_node, value), &code);

  gimple_stmt_iterator end = gsi_last(*gimple_bind_body_ptr(body));
  place_detours(&end, scope.enclose(code));
}

} // namespace

unsigned insert_return_checks(function *fun) {
  if (gets_checks(fun->decl)) {
    gbind *body = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(fun->decl)));
    check_inserter checks(fun->decl, body);
    checks.walk(gimple_bind_body_ptr(body), false);
    checks.add_exit(body);
  }
  insert_holds(fun);
  return 0;
}

} // namespace g1wb
