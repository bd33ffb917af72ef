/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Matches calls in GENERIC against the table of types/library-calls. */
#include "front/copy-calls.h"

#include "types/annotations.h"

namespace g1wb {

namespace {

bool copies_by_pointer;

/* Finds the address of memcpy or memmove, where that is not called on the spot. */
tree find_copy_as_value(tree *node, int *walk_subtrees, void *visited) {
  if (TREE_CODE(*node) == CALL_EXPR && get_callee_fndecl(*node)) {
    *walk_subtrees = 0;
    for (int i = 0; i < call_expr_nargs(*node); i++)
      if (walk_tree(&CALL_EXPR_ARG(*node, i), find_copy_as_value, visited,
                    static_cast<hash_set<tree> *>(visited)))
        return *node;
  }
  return TREE_CODE(*node) == FUNCTION_DECL && is_library_writer(*node) &&
                 has_type_of_memmove(TREE_TYPE(*node))
             ? *node
             : NULL_TREE;
}

} // namespace

void look_for_copy_pointers(const std::vector<tree> &functions) {
  hash_set<tree> visited;
  for (tree function : functions)
    copies_by_pointer |=
        walk_tree(&DECL_SAVED_TREE(function), find_copy_as_value, &visited, &visited) != NULL_TREE;
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    copies_by_pointer |= walk_tree(&DECL_INITIAL(variable->decl), find_copy_as_value, &visited,
                                   &visited) != NULL_TREE;
}

std::vector<tree *> destination_arguments(tree node, library_call *call) {
  std::vector<tree *> destinations;
  if (TREE_CODE(node) != CALL_EXPR || !CALL_EXPR_FN(node))
    return destinations;
  tree *first = CALL_EXPR_ARGP(node);
  if (match_library_call(get_callee_fndecl(node),
                         copies_by_pointer ? TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(node))) : NULL_TREE,
                         {first, first + call_expr_nargs(node)}, call))
    for (int position : {call->callee->destination, call->callee->second})
      if (position != NO_ARGUMENT)
        destinations.push_back(first + position);
  return destinations;
}

void undefine_fread_macro() {
  tree name = unit_has_references() ? maybe_get_identifier("fread_unlocked") : NULL_TREE;
  cpp_hashnode *node = name ? CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(name)) : NULL;
  if (node && cpp_user_macro_p(node) && in_system_header_at(node->value.macro->line)) {
    node->type = NT_VOID;
    node->value.answers = NULL;
  }
}

} // namespace g1wb
