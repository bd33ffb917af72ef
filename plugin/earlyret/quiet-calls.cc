/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Searches each body in GENERIC for what could take long, and keeps the answer as an attribute. */
#include "earlyret/quiet-calls.h"

#include "base/walks.h"
#include "earlyret/eligibility.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

const char QUIET[] = "g1wb quiet";

bool has_no_effect(tree callee) {
  int flags = flags_from_decl_or_type(callee);
  return flags & (ECF_CONST | ECF_PURE) && !(flags & ECF_LOOPING_CONST_OR_PURE);
}

/* A loop is a jump to a label that has been PASSED. */
bool may_take_long(tree node, std::set<tree> *passed) {
  if (TREE_CODE(node) == LABEL_EXPR)
    passed->insert(LABEL_EXPR_LABEL(node));
  if (TREE_CODE(node) == GOTO_EXPR)
    return TREE_CODE(GOTO_DESTINATION(node)) != LABEL_DECL || passed->count(GOTO_DESTINATION(node));
  if (TREE_CODE(node) != CALL_EXPR)
    return TREE_CODE(node) == LOOP_EXPR || TREE_CODE(node) == ASM_EXPR;
  tree callee = get_callee_fndecl(node);
  if (!callee)
    return CALL_EXPR_FN(node);
  note_if_quiet(callee);
  return !annotation(callee, QUIET) && !TREE_THIS_VOLATILE(callee) && !has_no_effect(callee) &&
         !is_inline_builtin(callee);
}

} // namespace

void note_if_quiet(tree function) {
  /* A function that is still being searched is not quiet, so every recursion keeps a check. */
  static std::set<unsigned> searched;
  if (!earlyret_is_for_all() || !DECL_SAVED_TREE(function) || !DECL_DECLARED_INLINE_P(function) ||
      annotation(function, "noinline") || !searched.insert(DECL_UID(function)).second)
    return;
  std::set<tree> labels;
  if (!any_node(DECL_SAVED_TREE(function), [&](tree node) { return may_take_long(node, &labels); }))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(QUIET), NULL_TREE, DECL_ATTRIBUTES(function));
}

bool is_quiet_call(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return callee && (annotation(callee, QUIET) || has_no_effect(callee));
}

} // namespace g1wb
