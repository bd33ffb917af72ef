/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each anchor that is needed a register, and inserts its uses. */
#include "keep/anchor-words.h"

#include "base/asm-builder.h"

namespace g1wb {

namespace {

/* GCC allows an asm statement 30. */
const size_t MOST_OPERANDS = 24;

gimple *assign_word(tree target, tree value) {
  return useless_type_conversion_p(TREE_TYPE(target), TREE_TYPE(value))
             ? gimple_build_assign(target, value)
             : gimple_build_assign(target, NOP_EXPR, value);
}

void insert(gimple *statement, bool is_after, gimple *code) {
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  if (!is_after)
    gsi_insert_before(&position, code, GSI_SAME_STMT);
  else if (!stmt_ends_bb_p(statement))
    gsi_insert_after(&position, code, GSI_SAME_STMT);
  else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs))
    gsi_insert_on_edge(onward, code);
}

} // namespace

tree anchor_words::word_of(const anchor &one) {
  tree &word = m_words[one];
  if (word)
    return word;
  if (one.place == anchor::NO_PLACE)
    return word = copy_of(one.name);

  /* Each way sets a variable, and update_ssa makes the PHI. That works for a computed goto too. */
  tree variable = create_tmp_reg(ptr_type_node, "anchor");
  word = make_ssa_name(ptr_type_node);
  m_at_block_starts.push_back(
      {gimple_bb(SSA_NAME_DEF_STMT(one.name)), gimple_build_assign(word, variable)});
  m_without_inputs.push_back({one, variable});
  return word;
}

/* The names of one variable must not be live at once if a longjmp or a computed goto joins them.
   Nor should they be without optimisation, where the debugger expects them in one place. */
tree anchor_words::copy_of(tree name) {
  if (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) && (optimize || !SSA_NAME_VAR(name)))
    return name;
  tree copy = make_ssa_name(TREE_TYPE(name));
  gimple *definition = SSA_NAME_DEF_STMT(name), *code = gimple_build_assign(copy, name);
  if (SSA_NAME_IS_DEFAULT_DEF(name))
    gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), code);
  else if (is_a<gphi *>(definition))
    m_at_block_starts.push_back({gimple_bb(definition), code});
  else
    m_copies.push_back({definition, true, code});
  return copy;
}

void anchor_words::give_inputs(const anchor &one, tree variable) {
  for (edge way : edges_into(gimple_bb(SSA_NAME_DEF_STMT(one.name)))) {
    anchor input = m_map.input(one, way);
    gimple *code = assign_word(variable, input.name ? word_of(input) : null_pointer_node);
    if (way->flags & EDGE_COMPLEX)
      m_code.push_back({gsi_stmt(gsi_last_bb(way->src)), false, code});
    else
      m_on_edges.push_back({way, code});
  }
}

void anchor_words::use(gimple *statement, bool is_after, const anchors &kept, bool orders_loads) {
  for (size_t first = 0; first < kept.size(); first += MOST_OPERANDS) {
    vec<tree, va_gc> *inputs = NULL, *clobbers = NULL;
    for (size_t i = first; i < MIN(kept.size(), first + MOST_OPERANDS); i++)
      vec_safe_push(inputs, asm_operand("g", word_of(kept[i])));
    if (orders_loads)
      vec_safe_push(clobbers, build_tree_list(NULL_TREE, asm_string("memory")));
    gasm *code = gimple_build_asm_vec("", inputs, NULL, clobbers, NULL);
    gimple_asm_set_volatile(code, true);
    m_code.push_back({statement, is_after, code});
  }
}

void anchor_words::use_before(gimple *statement, const anchors &kept, bool orders_loads) {
  use(statement, false, kept, orders_loads);
}

void anchor_words::use_after(gimple *statement, const anchors &kept, bool orders_loads) {
  use(statement, true, kept, orders_loads);
}

void anchor_words::store_before(gimple *statement, const anchors &kept, tree variable) {
  for (const anchor &one : kept) {
    tree word = word_of(one);
    tree place = create_tmp_var(
        build_qualified_type(TYPE_MAIN_VARIANT(TREE_TYPE(word)), TYPE_QUAL_VOLATILE), "anchor");
    TREE_THIS_VOLATILE(place) = TREE_ADDRESSABLE(place) = 1;
    m_code.push_back({statement, false, gimple_build_assign(place, word)});
    m_stack_words.insert({variable, place});
  }
}

void anchor_words::end_scope(gimple *clobber) {
  m_clobbers.push_back(clobber);
}

unsigned anchor_words::finish() {
  if (m_code.empty())
    return 0;
  for (size_t i = 0; i < m_without_inputs.size(); i++) {
    std::pair<anchor, tree> word = m_without_inputs[i]; /* a copy, since the list grows */
    give_inputs(word.first, word.second);
  }
  for (gimple *clobber : m_clobbers) {
    auto words = m_stack_words.equal_range(gimple_assign_lhs(clobber));
    for (auto word = words.first; word != words.second; ++word)
      m_code.push_back(
          {clobber, false,
           gimple_build_assign(word->second, build_zero_cst(TREE_TYPE(word->second)))});
  }

  /* In such an order that each word is set before it is used. */
  for (const planned_code &planned : m_copies)
    if (stmt_ends_bb_p(planned.statement))
      insert(planned.statement, true, planned.code);
  for (const planned_code &planned : m_code)
    insert(planned.statement, planned.is_after, planned.code);
  for (const planned_code &planned : m_copies)
    if (!stmt_ends_bb_p(planned.statement))
      insert(planned.statement, true, planned.code);
  for (const auto &planned : m_on_edges)
    gsi_insert_on_edge(planned.first, planned.second);
  for (const auto &planned : m_at_block_starts) {
    gimple_stmt_iterator start = gsi_after_labels(planned.first);
    gsi_insert_before(&start, planned.second, GSI_SAME_STMT);
  }
  gsi_commit_edge_inserts();
  mark_virtual_operands_for_renaming(cfun);
  return TODO_update_ssa;
}

} // namespace g1wb
