/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Picks the names from GCC's symbol table. */
#include "report/unit-names.h"

#include "../../runtime/abi/abi.h"
#include "base/externals.h"
#include "base/walks.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

/* Each entry, and the symbol that the emitted code must refer to for it to count, or null. */
std::map<std::string, tree> noted_names;

/* A table of functions leads to code as a function does. Other data runs nothing. */
bool leads_to_code(tree type, std::set<tree> *seen) {
  while (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type))
    type = TREE_TYPE(type);
  if (!RECORD_OR_UNION_TYPE_P(type) || !seen->insert(TYPE_MAIN_VARIANT(type)).second)
    return FUNC_OR_METHOD_TYPE_P(type);
  for (tree member : members_of(type))
    if (leads_to_code(TREE_TYPE(member), seen))
      return true;
  return false;
}

const char *symbol_of(tree decl) {
  return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

std::string link_name(tree decl) {
  const char *name = symbol_of(decl);
  return has_prefix(name, "__real_") ? name + strlen("__real_") : name; /* of ld --wrap */
}

void note_name(char kind, tree decl) {
  noted_names[kind + link_name(decl)] = NULL_TREE;
}

void note_use(char kind, tree decl) {
  noted_names[kind + link_name(decl)] = protect_from_ggc(get_identifier(symbol_of(decl)));
}

/* glibc links these into each program, so no shared library shows whose they are. */
bool is_in_static_part_of_libc(const std::string &name) {
  return name == "atexit" || name == "at_quick_exit" || name == "pthread_atfork";
}

/* Whether NODE is code that needs barriers. A system's library gets them at each call instead. */
bool should_be_rebuilt(symtab_node *node) {
  tree decl = node->decl;
  cgraph_node *function = dyn_cast<cgraph_node *>(node);
  std::string name = link_name(decl);
  std::set<tree> seen;
  return (node->definition || node->referred_to_p() || (function && function->callers)) &&
         !DECL_ARTIFICIAL(decl) && !is_of_system(decl) && !(function && fndecl_built_in_p(decl)) &&
         !has_prefix(name.c_str(), "GC_") && !has_prefix(name.c_str(), "g1wb_") &&
         !is_in_static_part_of_libc(name) && leads_to_code(TREE_TYPE(decl), &seen);
}

bool is_plain_constructor(symtab_node *node) {
  if (cgraph_node *function = dyn_cast<cgraph_node *>(node))
    return function->definition && DECL_STATIC_CONSTRUCTOR(node->decl) &&
           function->get_init_priority() == DEFAULT_INIT_PRIORITY;
  const char *section = node->get_section();
  return section && (strcmp(section, ".init_array") == 0 || strcmp(section, ".ctors") == 0);
}

void list_weak_functions(const std::vector<symtab_node *> &nodes) {
  vec<constructor_elt, va_gc> *words = NULL;
  for (symtab_node *node : nodes) {
    std::string name = link_name(node->decl);
    /* LTO drops the alias of a function that another replaces. */
    symtab_node *own =
        node->definition && !flag_generate_lto ? node->noninterposable_alias() : NULL;
    for (tree word :
         {build_string_literal(name.size() + 1, name.c_str()), build_fold_addr_expr(node->decl),
          own ? build_fold_addr_expr(own->decl) : null_pointer_node})
      CONSTRUCTOR_APPEND_ELT(words, NULL_TREE, fold_convert(ptr_type_node, word));
  }
  tree type = build_array_type_nelts(ptr_type_node, vec_safe_length(words));
  tree list = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("g1wb.weak"), type);
  TREE_STATIC(list) = DECL_ARTIFICIAL(list) = DECL_IGNORED_P(list) = DECL_PRESERVE_P(list) = 1;
  DECL_USER_ALIGN(list) = 1; /* so that there are no gaps between the lists of units */
  DECL_INITIAL(list) = build_constructor(type, words);
  set_decl_section_name(list, G1WB_WEAK_SECTION);
  varpool_node::finalize_decl(list);
  varpool_node::get(list)->analyze();
}

} // namespace

void note_lent_allocator(tree function) {
  noted_names[char(G1WB_NAME_LENT_ALLOCATOR) + std::string(name_of(function))] = NULL_TREE;
}

void collect_unit_names() {
  std::vector<symtab_node *> weak_functions;
  symtab_node *node;
  FOR_EACH_SYMBOL (node) {
    tree decl = node->decl;
    if (is_plain_constructor(node))
      note_name(G1WB_NAME_CONSTRUCTOR, decl);
    if (!TREE_PUBLIC(decl))
      continue;
    bool is_defined = !DECL_EXTERNAL(decl) || node->alias;
    if (is_defined)
      note_name(DECL_WEAK(decl) ? G1WB_NAME_WEAK : G1WB_NAME_DEFINED, decl);
    if (DECL_WEAK(decl) && is_a<cgraph_node *>(node) && should_be_rebuilt(node))
      weak_functions.push_back(node);
    else if (!node->definition && !is_defined && !DECL_WEAK(decl) && should_be_rebuilt(node))
      note_use(G1WB_NAME_USED, decl);
    else if (!is_defined && (writes_unseen(decl) ||
                             (node->address_taken && writes_unseen_if_called_by_pointer(decl))))
      note_use(G1WB_NAME_UNSEEN_WRITER, decl);
  }
  if (!weak_functions.empty())
    list_weak_functions(weak_functions);
}

std::set<std::string> unit_names(bool is_written) {
  std::set<std::string> entries;
  for (const auto &noted : noted_names)
    if (!is_written || !noted.second || TREE_SYMBOL_REFERENCED(noted.second))
      entries.insert(noted.first);
  return entries;
}

} // namespace g1wb
