/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the hooks that can reach a check, and wraps their calls. */
#include "earlyret/holds.h"

#include "base/arguments.h"
#include "base/insertion.h"
#include "base/runtime-symbols.h"
#include "earlyret/eligibility.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

const char REACHES_CHECKS[] = "g1wb reaches checks";

/* Finds a call that may lead to a check. A callee whose body is not here is taken to have checks
   only if it is annotated, or under earlyret=all. If it always were, every program with hooks would
   have to link the runtime, though it forces no return. */
tree find_check(tree *node, int *, void *visited) {
  if (TREE_CODE(*node) != CALL_EXPR || !CALL_EXPR_FN(*node))
    return NULL_TREE;
  tree callee = get_callee_fndecl(*node);
  bool found;
  if (callee && DECL_SAVED_TREE(callee))
    found = gets_checks(callee) || walk_tree(&DECL_SAVED_TREE(callee), find_check, visited,
                                             static_cast<hash_set<tree> *>(visited));
  else if (callee && (flags_from_decl_or_type(callee) & (ECF_LEAF | ECF_CONST | ECF_PURE)))
    found = gets_checks(callee) && !DECL_IN_SYSTEM_HEADER(callee) && !fndecl_built_in_p(callee);
  else
    found = earlyret_is_for_all() || annotation(callee, ATTR_EARLYRET);
  return found ? *node : NULL_TREE;
}

/* Wraps a call in a hook. It also wraps setjmp anywhere: a hook's callee may leave by longjmp, past
   its restore, so the place where that lands restores the state that it had before. */
tree hold_around_call(gimple_stmt_iterator *position, bool *, walk_stmt_info *) {
  gcall *call = dyn_cast<gcall *>(gsi_stmt(*position));
  bool is_setjmp = call && gimple_call_flags(call) & ECF_RETURNS_TWICE;
  if (!is_setjmp && !(call && annotation(cfun->decl, REACHES_CHECKS) && is_real_call(call)))
    return NULL_TREE;
  insertion around(call);
  tree held = around.temporary(integer_type_node);
  TREE_THIS_VOLATILE(held) = TREE_SIDE_EFFECTS(held) = is_setjmp;
  around.add_before(
      build2(MODIFY_EXPR, void_type_node, held, runtime::g1wb_earlyret_hold.call({})));
  if (!annotation(cfun->decl, REACHES_CHECKS))
    around.add_before(runtime::g1wb_earlyret_restore.call({held}));
  around.add_after(runtime::g1wb_earlyret_restore.call({held}));
  around.commit(*position, position);
  return NULL_TREE;
}

} // namespace

void note_hook_with_checks(tree function) {
  hash_set<tree> visited;
  if (is_hook(function) && earlyret_is_on() &&
      walk_tree(&DECL_SAVED_TREE(function), find_check, &visited, &visited))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(REACHES_CHECKS), NULL_TREE, DECL_ATTRIBUTES(function));
}

void insert_holds(function *fun) {
  if (!chosen_barrier().calls_hooks() ||
      !(earlyret_is_for_all() || gets_checks(fun->decl) || annotation(fun->decl, REACHES_CHECKS)))
    return;
  gimple_seq body = gimple_body(fun->decl);
  walk_stmt_info walk = {};
  walk_gimple_seq_mod(&body, hold_around_call, NULL, &walk);
  gimple_set_body(fun->decl, body);
}

} // namespace g1wb
