/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What rules out a forced return, and the labels that keep checks out of `T x CLEANUP = f();`. */
#include "earlyret/eligibility.h"

#include "../../runtime/abi/abi.h"
#include "base/arguments.h"
#include "base/walks.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* Why FUNCTION cannot be forced to return, or null. */
const char *obstacle(tree function) {
  if (TREE_THIS_VOLATILE(function))
    return "it is noreturn";
  if (annotation(function, "naked"))
    return "it is naked";
  if (TREE_READONLY(function) || DECL_PURE_P(function))
    return "it is const or pure, so GCC may drop or merge its calls";
  if (annotation(function, ATTR_NO_EARLYRET) || is_hook(function))
    return "it is G1WB_NO_EARLYRET, or a hook";
  if (!accepted_requests(TREE_TYPE(TREE_TYPE(function))))
    return "no request call has a value of its return type";
  return NULL;
}

/* Without -fexceptions, pthread_cleanup_push calls this function of glibc, and a goto out of its
   block would leave the handler registered. */
bool has_cancellation_handler(tree function) {
  return any_node(DECL_SAVED_TREE(function), [](tree node) {
    return DECL_P(node) && has_prefix(name_of(node), "__pthread_register_cancel");
  });
}

tree mark_acquisition(tree *node, int *walk_subtrees, void *marked) {
  tree variable = TREE_CODE(*node) == DECL_EXPR ? DECL_EXPR_DECL(*node) : NULL_TREE;
  if (!variable || !VAR_P(variable) || !DECL_INITIAL(variable) || TREE_STATIC(variable) ||
      !annotation(variable, "cleanup") ||
      !static_cast<std::set<tree> *>(marked)->insert(*node).second)
    return NULL_TREE;
  tree label = create_artificial_label(DECL_SOURCE_LOCATION(variable));
  DECL_NAME(label) = get_identifier(ACQUISITION);
  DECL_CONTEXT(label) = DECL_CONTEXT(variable);
  *node = build2(COMPOUND_EXPR, void_type_node, build1(LABEL_EXPR, void_type_node, label), *node);
  *walk_subtrees = 0;
  return NULL_TREE;
}

} // namespace

int accepted_requests(tree type) {
  if (VOID_TYPE_P(type))
    return G1WB_RETURN_VOID;
  if (POINTER_TYPE_P(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type))))
    return G1WB_RETURN_REF;
  if (INTEGRAL_TYPE_P(type))
    return G1WB_RETURN_INT | (reference_annotation(type) ? G1WB_RETURN_REF : 0);
  if (SCALAR_FLOAT_TYPE_P(type) && TYPE_MODE(type) == TYPE_MODE(float_type_node))
    return G1WB_RETURN_FLOAT;
  if (SCALAR_FLOAT_TYPE_P(type) && TYPE_MODE(type) == TYPE_MODE(double_type_node))
    return G1WB_RETURN_DOUBLE;
  return 0;
}

/* __builtin_memcpy may become a call, and has the assembler name of its library function. */
bool is_inline_builtin(tree callee) {
  return callee && fndecl_built_in_p(callee) &&
         (is_inexpensive_builtin(callee) ||
          (has_prefix(name_of(callee), "__") && !DECL_ASSEMBLER_NAME_SET_P(callee)));
}

bool is_real_call(const gcall *call) {
  return !gimple_call_internal_p(call) && !gimple_call_noreturn_p(call) &&
         !is_inline_builtin(gimple_call_fndecl(call)) &&
         !gimple_call_builtin_p(call, BUILT_IN_PROFILE_FUNC_ENTER);
}

bool earlyret_is_on() {
  return options.earlyret != EARLYRET_OFF;
}

bool earlyret_is_for_all() {
  return options.earlyret == EARLYRET_ALL;
}

bool gets_checks(tree function) {
  if (!earlyret_is_on() || obstacle(function))
    return false;
  /* A G1WB_FORBID_BARRIER function may be a signal handler, and a check may take the runtime's
     lock. */
  return annotation(function, ATTR_EARLYRET) ||
         (earlyret_is_for_all() && !DECL_ARTIFICIAL(function) && !DECL_IN_SYSTEM_HEADER(function) &&
          !annotation(function, ATTR_FORBID_BARRIER));
}

void check_earlyret_annotation(tree function) {
  static std::set<unsigned> refused;
  if (!annotation(function, ATTR_EARLYRET) || error_operand_p(function))
    return;
  if (obstacle(function) && refused.insert(DECL_UID(function)).second)
    error_at(DECL_SOURCE_LOCATION(function), "g1wb: %qD cannot be forced to return: %s", function,
             obstacle(function));
  if (gets_checks(function) && has_cancellation_handler(function) &&
      refused.insert(DECL_UID(function)).second)
    error_at(DECL_SOURCE_LOCATION(function),
             "g1wb: %qD cannot be forced to return: it uses %<pthread_cleanup_push%>, which "
             "needs %<-fexceptions%> for that",
             function);
}

void mark_acquisitions(tree function) {
  if (gets_checks(function) && has_cancellation_handler(function))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(ATTR_NO_EARLYRET), NULL_TREE, DECL_ATTRIBUTES(function));
  std::set<tree> marked;
  if (gets_checks(function))
    walk_tree(&DECL_SAVED_TREE(function), mark_acquisition, &marked, NULL);
}

} // namespace g1wb
