/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the declarations that the plugin adds to a unit, and keeps them alive. */
#include "base/externals.h"

namespace g1wb {

namespace {

/* A TREE_LIST from identifiers to trees. It is first filled after parsing has begun, so a
   precompiled header, which replaces all of GCC's trees, cannot leave it dangling. */
tree externals;
tree kept;

tree remember(tree decl) {
  DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = DECL_ARTIFICIAL(decl) = TREE_USED(decl) = 1;
  DECL_IGNORED_P(decl) = 1;
  DECL_VISIBILITY_SPECIFIED(decl) = 1; /* default, whatever the command line says */
  externals = tree_cons(DECL_NAME(decl), decl, externals);
  return decl;
}

} // namespace

const ggc_root_tab external_roots[] = {
    {&externals, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    {&kept, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB};

tree find_external(const char *name) {
  tree entry = purpose_member(get_identifier(name), externals);
  return entry ? TREE_VALUE(entry) : NULL_TREE;
}

tree declare_external_function(const char *name, tree type, bool calls_back) {
  tree function = build_fn_decl(name, type);
  if (calls_back)
    TREE_NOTHROW(function) = 0;
  else /* without `leaf`, each call would need edges to every setjmp and non-local label */
    DECL_ATTRIBUTES(function) = build_tree_list(get_identifier("leaf"), NULL_TREE);
  return remember(function);
}

tree declare_external_variable(const char *name, tree type) {
  tree variable = remember(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type));
  TREE_ADDRESSABLE(variable) = 1;
  TREE_THIS_VOLATILE(variable) = TREE_SIDE_EFFECTS(variable) = TYPE_VOLATILE(type);
  varpool_node::get_create(variable);
  return variable;
}

tree protect_from_ggc(tree node) {
  kept = tree_cons(NULL_TREE, node, kept);
  return node;
}

tree if_linked(tree symbol, tree code) {
  declare_weak(symbol);
  tree address = build_fold_addr_expr(symbol);
  tree test = build2(NE_EXPR, boolean_type_node, address, build_zero_cst(TREE_TYPE(address)));
  return build3(COND_EXPR, void_type_node, test, code, NULL_TREE);
}

tree private_word_type(const char *name) {
  if (tree known = find_external(name))
    return known;
  tree type = build_distinct_type_copy(pointer_sized_int_node);
  TYPE_ALIAS_SET(type) = new_alias_set();
  externals = tree_cons(get_identifier(name), type, externals);
  return type;
}

} // namespace g1wb
