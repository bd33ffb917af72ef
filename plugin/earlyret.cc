/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Forced early return. A check that fires jumps to one exit, outside all of the function's scopes.
   That is an ordinary goto, so GCC itself runs the cleanup handlers and pops the VLAs on the way,
   and the value is loaded only after them. */
#include "annotations.h"
#include "assembly.h"
#include "earlyret-support.h"
#include "insertion.h"
#include "passes.h"
#include "symbols.h"

namespace g1wb {

namespace {

bool is_real_call(const gcall *call) {
  if (gimple_call_internal_p(call) || gimple_call_noreturn_p(call))
    return false;
  /* Builtins that are spelled so and have no library function behind them become inline code. */
  tree callee = gimple_call_fndecl(call);
  if (!callee || !fndecl_built_in_p(callee))
    return true;
  return !is_inexpensive_builtin(callee) &&
         (!has_prefix(name_of(callee), "__") || DECL_ASSEMBLER_NAME_SET_P(callee)) &&
         !gimple_call_builtin_p(call, BUILT_IN_PROFILE_FUNC_ENTER);
}

class check_inserter {
public:
  explicit check_inserter(tree function)
      : m_kind(kind_of(TREE_TYPE(TREE_TYPE(function)))),
        m_exit(create_artificial_label(DECL_SOURCE_LOCATION(function))) {}

  void walk(gimple_seq *sequence, bool acquiring);
  void add_exit(gbind *body);

private:
  void visit_call(gimple_stmt_iterator *position);
  void visit_jump(gimple_stmt_iterator *position);
  void check_if_backward(const gimple *jump, tree *label, gimple_seq *detours);
  gimple_seq check(const gimple *place);

  return_kind m_kind;
  tree m_exit;
  std::set<tree> m_passed_labels;
  bool m_any_check = false;
};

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

/* Nearly always no thread has a request, and one global word says so. That is cheaper than reaching
   thread-local storage, which is only the second test. */
gimple_seq check_inserter::check(const gimple *place) {
  m_any_check = true;
  insertion scope(place);
  gimple_seq code = NULL;
  tree onward = create_artificial_label(input_location);
  auto go_on_unless = [&](tree condition) {
    tree hint = build_call_expr(builtin_decl_explicit(BUILT_IN_EXPECT), 2,
                                fold_convert(long_integer_type_node, condition),
                                build_zero_cst(long_integer_type_node));
    gimplify_and_add(build3(COND_EXPR, void_type_node,
                            fold_build2(EQ_EXPR, boolean_type_node, hint,
                                        build_zero_cst(long_integer_type_node)),
                            build1(GOTO_EXPR, void_type_node, onward), NULL_TREE),
                     &code);
  };

  tree word = build_qualified_type(pointer_sized_int_node, TYPE_QUAL_VOLATILE);
  go_on_unless(poll(runtime_variable("g1wb_pending_returns", word), &code));
  tree thread = get_initialized_tmp_var(current_thread(), &code, NULL, false);
  go_on_unless(poll(as_volatile(thread_word(thread, G1WB_THREAD_RETURN_PENDING)), &code));
  tree take =
      runtime_function("g1wb_earlyret_take",
                       build_function_type_list(integer_type_node, unsigned_type_node, NULL_TREE));
  go_on_unless(build_call_expr(take, 1, build_int_cst(unsigned_type_node, m_kind.accepted)));
  gimple_seq_add_stmt(&code, gimple_build_goto(m_exit));
  gimple_seq_add_stmt(&code, gimple_build_label(onward));
  return scope.enclose(code);
}

/* In `x = acquire();`, where x has a cleanup, the handler must see what was acquired. If the call
   at POSITION is such a one, moves to the assignment. */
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

void check_inserter::visit_call(gimple_stmt_iterator *position) {
  if (!is_real_call(as_a<gcall *>(gsi_stmt(*position))))
    return;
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
  if (is_a<gcond *>(jump)) {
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

/* In `T x CLEANUP = acquire();` the call comes before the handler is armed. While ACQUIRING there
   is no check; one stands where the handler is armed instead. Handlers get none at all, and nor do
   OpenMP regions, which no jump may leave. */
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
      m_passed_labels.insert(gimple_label_label(label));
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
      else if (is_a<gcond *>(statement) || is_a<ggoto *>(statement) || is_a<gasm *>(statement))
        visit_jump(&i);
    }
    gsi_next(&i);
  }
}

void check_inserter::add_exit(gbind *body) {
  if (!m_any_check)
    return;
  insertion scope(body);
  input_location = cfun->function_end_locus;
  tree value = build_call_expr(
      runtime_function(m_kind.finish, build_function_type_list(m_kind.finish_type, NULL_TREE)), 0);
  tree result = DECL_RESULT(cfun->decl);
  tree type = TREE_TYPE(result);

  gimple_seq code = NULL;
  gimple_seq_add_stmt(&code, gimple_build_label(m_exit));
  if (VOID_TYPE_P(type)) {
    gimplify_and_add(value, &code);
    value = NULL_TREE;
  } else {
    if (TREE_CODE(type) == BOOLEAN_TYPE)
      value = build2(NE_EXPR, boolean_type_node, value, build_zero_cst(m_kind.finish_type));
    value = build2(MODIFY_EXPR, type, result, fold_convert(type, value));
  }
  gimplify_and_add(build1(RETURN_EXPR, void_type_node, value), &code);

  gimple_stmt_iterator end = gsi_last(*gimple_bind_body_ptr(body));
  place_detours(&end, scope.enclose(code));
}

} // namespace

unsigned insert_return_checks(function *fun) {
  if (!gets_checks(fun->decl))
    return 0;
  gbind *body = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(fun->decl)));
  check_inserter checks(fun->decl);
  checks.walk(gimple_bind_body_ptr(body), false);
  checks.add_exit(body);
  return 0;
}

} // namespace g1wb
