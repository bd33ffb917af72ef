/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Picks the names from GCC's symbol table. */
#include "report/unit-names.h"

#include "../../runtime/abi.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

std::set<std::string> entries;

/* A table of functions leads to code as a function does. Other data runs nothing. */
bool leads_to_code(tree type, std::set<tree> *seen) {
  while (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type))
    type = TREE_TYPE(type);
  if (!RECORD_OR_UNION_TYPE_P(type) || !seen->insert(TYPE_MAIN_VARIANT(type)).second)
    return FUNC_OR_METHOD_TYPE_P(type);
  for (tree member = TYPE_FIELDS(type); member; member = DECL_CHAIN(member))
    if (leads_to_code(TREE_TYPE(member), seen))
      return true;
  return false;
}

std::string link_name(tree decl) {
  const char *name = targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
  return has_prefix(name, "__real_") ? name + strlen("__real_") : name; /* of ld --wrap */
}

/* A system's library is dealt with at each call. */
bool should_be_rebuilt(symtab_node *node) {
  tree decl = node->decl;
  cgraph_node *function = dyn_cast<cgraph_node *>(node);
  std::string name = link_name(decl);
  std::set<tree> seen;
  return (node->referred_to_p() || (function && function->callers)) && !DECL_ARTIFICIAL(decl) &&
         !DECL_WEAK(decl) && !is_of_system(decl) && !(function && fndecl_built_in_p(decl)) &&
         !has_prefix(name.c_str(), "GC_") && !has_prefix(name.c_str(), "g1wb_") &&
         leads_to_code(TREE_TYPE(decl), &seen);
}

} // namespace

void note_lent_allocator(tree function) {
  entries.insert(char(G1WB_NAME_LENT_ALLOCATOR) + std::string(name_of(function)));
}

std::set<std::string> unit_names() {
  symtab_node *node;
  FOR_EACH_SYMBOL(node)
  if (!TREE_PUBLIC(node->decl))
    continue;
  else if (!DECL_EXTERNAL(node->decl) || node->alias)
    entries.insert(char(G1WB_NAME_DEFINED) + link_name(node->decl));
  else if (!node->definition && should_be_rebuilt(node))
    entries.insert(char(G1WB_NAME_USED) + link_name(node->decl));
  return entries;
}

} // namespace g1wb
