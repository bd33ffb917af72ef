/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/runtime-symbols.h"

namespace g1wb {

namespace {

/* A TREE_LIST from identifiers to declarations. It is first filled after parsing has begun, so a
   precompiled header, which replaces all of GCC's trees, cannot leave it dangling. */
tree symbols;

tree remember(tree decl) {
  DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = DECL_ARTIFICIAL(decl) = TREE_USED(decl) = 1;
  DECL_IGNORED_P(decl) = 1;
  DECL_VISIBILITY_SPECIFIED(decl) = 1; /* default, whatever the command line says */
  symbols = tree_cons(DECL_NAME(decl), decl, symbols);
  return decl;
}

/* A type that is in an alias set of its own. */
tree private_type(const char *name) {
  if (tree known = find_symbol(name))
    return known;
  tree type = build_distinct_type_copy(pointer_sized_int_node);
  TYPE_ALIAS_SET(type) = new_alias_set();
  symbols = tree_cons(get_identifier(name), type, symbols);
  return type;
}

tree memory(tree type, tree address, tree alias_type, HOST_WIDE_INT offset) {
  return build2(MEM_REF, type, address, build_int_cst(build_pointer_type(alias_type), offset));
}

} // namespace

const ggc_root_tab symbol_roots[] = {
    {&symbols, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

tree find_symbol(const char *name) {
  tree entry = purpose_member(get_identifier(name), symbols);
  return entry ? TREE_VALUE(entry) : NULL_TREE;
}

tree runtime_function(const char *name, tree type) {
  if (tree known = find_symbol(name))
    return known;
  tree function = build_fn_decl(name, type);
  /* Or a call would need edges to each setjmp and non-local label. */
  DECL_ATTRIBUTES(function) = build_tree_list(get_identifier("leaf"), NULL_TREE);
  return remember(function);
}

tree runtime_function_with_callbacks(const char *name, tree type) {
  if (tree known = find_symbol(name))
    return known;
  tree function = build_fn_decl(name, type);
  TREE_NOTHROW(function) = 0;
  return remember(function);
}

tree runtime_variable(const char *name, tree type) {
  if (tree known = find_symbol(name))
    return known;
  tree variable = remember(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type));
  TREE_ADDRESSABLE(variable) = 1;
  TREE_THIS_VOLATILE(variable) = TREE_SIDE_EFFECTS(variable) = TYPE_VOLATILE(type);
  varpool_node::get_create(variable);
  return variable;
}

tree current_thread() {
  tree variable = runtime_variable("g1wb_current_thread",
                                   build_qualified_type(ptr_type_node, TYPE_QUAL_VOLATILE));
  set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
  return variable;
}

tree thread_word(tree thread, int index) {
  return memory(pointer_sized_int_node, thread, private_type("g1wb queue"), index * word_size());
}

tree as_volatile(tree lvalue) {
  lvalue = copy_node(lvalue);
  TREE_THIS_VOLATILE(lvalue) = TREE_SIDE_EFFECTS(lvalue) = 1;
  return lvalue;
}

tree table_word(int index) {
  tree word = private_type("g1wb table");
  tree table = runtime_variable("g1wb_card_table", build_array_type_nelts(word, G1WB_TABLE_WORDS));
  return memory(word, build_fold_addr_expr(table), word, index * word_size());
}

tree raw_memory(tree type, tree address, HOST_WIDE_INT offset) {
  return memory(type, address, char_type_node, offset);
}

tree private_memory(tree type, tree address) {
  return as_volatile(memory(type, address, private_type("g1wb queue"), 0));
}

tree atomic_word_load(tree address) {
  tree load =
      builtin_decl_explicit(word_size() == 8 ? BUILT_IN_ATOMIC_LOAD_8 : BUILT_IN_ATOMIC_LOAD_4);
  return build_call_expr(load, 2, address, build_int_cst(integer_type_node, __ATOMIC_RELAXED));
}

} // namespace g1wb
