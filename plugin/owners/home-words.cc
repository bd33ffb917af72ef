/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names each word first and defines it later, since loops and recursion make cycles. */
#include "owners/home-words.h"

#include "base/function-scope.h"

namespace g1wb {

namespace {

tree word(home_word value) {
  return build_int_cst(pointer_sized_int_node, value);
}

/* Null if the HOMES need more than one word. */
tree constant_word(unsigned homes) {
  homes &= ~IN_NOTHING;
  if (!(homes & ~IN_UNKNOWN))
    return word(HOME_UNKNOWN);
  if (!(homes & ~(IN_AUTOMATIC | IN_ROOTS)))
    return word(HOME_SCANNED);
  return homes == IN_NEW_BUFFER ? word(HOME_NEW_BUFFER) : NULL_TREE;
}

/* `home CODE limit ? home : HOME_UNKNOWN`, with no branch. */
tree unknown_unless(tree home, tree_code code, home_word limit) {
  tree holds = fold_build2(code, boolean_type_node, home, word(limit));
  return fold_build2(MULT_EXPR, pointer_sized_int_node, home,
                     fold_convert(pointer_sized_int_node, holds));
}

tree computed_before(gimple *statement, tree value) {
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  return force_gimple_operand_gsi(&position, unshare_expr(value), true, NULL_TREE, true,
                                  GSI_SAME_STMT);
}

tree computed_on(edge way, tree value) {
  gimple_seq code = NULL;
  value = force_gimple_operand(unshare_expr(value), &code, true, NULL_TREE);
  if (code)
    gsi_insert_seq_on_edge(way, code);
  return value;
}

void assign_before(gimple *statement, tree name, tree value) {
  gassign *copy = gimple_build_assign(name, computed_before(statement, value));
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  gsi_insert_before(&position, copy, GSI_SAME_STMT);
}

/* No code can be put on an abnormal edge, to say which of several homes a pointer has. */
bool is_abnormal_merge(const home_node &node) {
  return node.made.kind == MERGE && bb_has_abnormal_pred(gimple_bb(node.statement));
}

} // namespace

/* The home_word at USE, as a GENERIC expression. */
tree home_words::word_of(const home_use &use) {
  if (tree constant = constant_word(use.homes()))
    return constant;
  home_node *node = use.source;
  if (is_abnormal_merge(*node))
    return word(HOME_UNKNOWN);
  if (node->made.kind == OBJECT && !node->statement) /* a static object */
    return fold_convert(pointer_sized_int_node, node->made.from);
  tree home = name_of_word(node);
  if (use.ends_newness() && use.ends_ownership())
    return unknown_unless(home, LT_EXPR, HOME_NEW_BUFFER);
  if (use.ends_ownership())
    return unknown_unless(home, LE_EXPR, HOME_NEW_BUFFER);
  return use.ends_newness() ? unknown_unless(home, NE_EXPR, HOME_NEW_BUFFER) : home;
}

tree home_words::name_of_word(home_node *node) {
  tree &name = m_words[node];
  if (!name) {
    name = node->made.kind == PARAMETER
               ? m_hidden->add(node->fun, pointer_sized_int_node, "g1wb_home")
               : make_ssa_name_fn(node->fun, pointer_sized_int_node, NULL);
    m_undefined.push_back(node);
  }
  return name;
}

void home_words::define_word(home_node *node) {
  tree name = m_words[node];
  if (node->made.kind == PARAMETER) {
    for (const home_use &argument : node->inputs) {
      function_scope scope(argument.source->fun);
      m_hidden->pass(argument.call, name, computed_before(argument.call, word_of(argument)));
    }
    return;
  }
  function_scope scope(node->fun);
  if (node->made.kind == OBJECT) {
    assign_before(node->statement, name, fold_convert(pointer_sized_int_node, node->made.from));
  } else if (node->made.kind == OWNED) {
    const home_use &holder = node->inputs[0];
    bool may_be_no_object = holder.homes() & (IN_AUTOMATIC | IN_ROOTS | IN_NEW_BUFFER);
    tree home = computed_before(node->statement, word_of(holder));
    assign_before(node->statement, name,
                  may_be_no_object ? unknown_unless(home, GT_EXPR, HOME_NEW_BUFFER) : home);
  } else {
    gphi *pointers = as_a<gphi *>(node->statement);
    gphi *words = create_phi_node(name, gimple_bb(pointers));
    for (unsigned i = 0; i < node->inputs.size(); i++) {
      edge way = gimple_phi_arg_edge(pointers, i);
      add_phi_arg(words, computed_on(way, word_of(node->inputs[i])), way, UNKNOWN_LOCATION);
    }
  }
}

tree home_words::word_for(const home_use &use, gimple *statement) {
  tree home = computed_before(statement, word_of(use));
  while (!m_undefined.empty()) {
    home_node *node = m_undefined.back();
    m_undefined.pop_back();
    define_word(node);
  }
  return home;
}

} // namespace g1wb
