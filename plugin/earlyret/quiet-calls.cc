/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Searches each body in GENERIC for what could take long, and keeps the answer as an attribute. */
#include "earlyret/quiet-calls.h"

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
tree find_delay(tree *node, int *, void *passed) {
  std::set<tree> &labels = *static_cast<std::set<tree> *>(passed);
  switch (TREE_CODE(*node)) {
  case LABEL_EXPR:
    labels.insert(LABEL_EXPR_LABEL(*node));
    return NULL_TREE;
  case GOTO_EXPR:
    return TREE_CODE(GOTO_DESTINATION(*node)) != LABEL_DECL || labels.count(GOTO_DESTINATION(*node))
               ? *node
               : NULL_TREE;
  case LOOP_EXPR:
  case ASM_EXPR:
    return *node;
  case CALL_EXPR:
    break;
  default:
    return NULL_TREE;
  }
  tree callee = get_callee_fndecl(*node);
  if (!callee)
    return CALL_EXPR_FN(*node) ? *node : NULL_TREE;
  note_if_quiet(callee);
  return annotation(callee, QUIET) || TREE_THIS_VOLATILE(callee) || has_no_effect(callee) ||
                 is_inline_builtin(callee)
             ? NULL_TREE
             : *node;
}

} // namespace

void note_if_quiet(tree function) {
  /* A function that is still being searched is not quiet, so every recursion keeps a check. */
  static std::set<unsigned> searched;
  if (!earlyret_is_for_all() || !DECL_SAVED_TREE(function) || !DECL_DECLARED_INLINE_P(function) ||
      annotation(function, "noinline") || !searched.insert(DECL_UID(function)).second)
    return;
  std::set<tree> labels;
  if (!walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_delay, &labels))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(QUIET), NULL_TREE, DECL_ATTRIBUTES(function));
}

bool is_quiet_call(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return callee && (annotation(callee, QUIET) || has_no_effect(callee));
}

} // namespace g1wb
