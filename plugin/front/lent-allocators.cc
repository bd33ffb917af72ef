/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks for allocators in the arguments of system functions and the members of system structs. */
#include "front/lent-allocators.h"

#include "base/calls.h"
#include "base/walks.h"
#include "report/unit-names.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

/* Memory that is never scanned does not count. A function of another unit may do anything. */
bool may_allocate(tree function, std::set<tree> *seen) {
  const char *name = name_of(function);
  if (!seen->insert(function).second || !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(function))))
    return false;
  if (has_prefix(name, "GC_"))
    return strstr(name, "alloc") && !strstr(name, "atomic");
  if (!DECL_SAVED_TREE(function))
    return !is_of_system(function) && !fndecl_built_in_p(function);
  return any_node(DECL_SAVED_TREE(function), [&](tree node) {
    return TREE_CODE(node) == FUNCTION_DECL && may_allocate(node, seen);
  });
}

/* An allocator takes a size. A thread's function returns `void *` too, and takes none. */
void examine(tree value) {
  STRIP_NOPS(value);
  tree function = TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : NULL_TREE;
  if (!function || TREE_CODE(function) != FUNCTION_DECL)
    return;
  std::vector<tree> parameters = parameter_types(function);
  std::set<tree> seen;
  if (std::any_of(parameters.begin(), parameters.end(),
                  [](tree type) { return TREE_CODE(type) == INTEGER_TYPE; }) &&
      may_allocate(function, &seen))
    note_lent_allocator(function);
}

bool is_systems_place(tree place) {
  tree decl = place && TREE_CODE(place) == COMPONENT_REF ? TREE_OPERAND(place, 1) : place;
  return decl && DECL_P(decl) && is_of_system(decl);
}

void note_if_allocator(tree node) {
  tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  if (callee && is_of_system(callee) && !has_prefix(name_of(callee), "GC_"))
    for (int i = 0; i < call_expr_nargs(node); i++)
      examine(CALL_EXPR_ARG(node, i));
  if (TREE_CODE(node) == MODIFY_EXPR && is_systems_place(TREE_OPERAND(node, 0)))
    examine(TREE_OPERAND(node, 1));
  for (unsigned i = 0; TREE_CODE(node) == CONSTRUCTOR && i < CONSTRUCTOR_NELTS(node); i++)
    if (is_systems_place(CONSTRUCTOR_ELT(node, i)->index))
      examine(CONSTRUCTOR_ELT(node, i)->value);
}

} // namespace

void find_lent_allocators(const std::vector<tree> &functions) {
  for (tree function : functions)
    for_each_node(DECL_SAVED_TREE(function), note_if_allocator);
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    for_each_node(DECL_INITIAL(variable->decl), note_if_allocator);
}

} // namespace g1wb
