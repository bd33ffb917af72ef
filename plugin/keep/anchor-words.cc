/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each anchor that is needed a register, and inserts its uses. */
#include "keep/anchor-words.h"

#include "base/asm-builder.h"

namespace g1wb {

namespace {

/* GCC allows an asm statement 30 operands. */
const size_t MOST_OPERANDS = 24;

/* 32 KiB of stack. The elements of a larger local share these words. */
const int MOST_SHADOW_WORDS = 4096;

tree as_operand(tree expression, gimple_seq *code) {
  gimple_seq own = NULL;
  tree operand = force_gimple_operand(unshare_expr(expression), &own, true, NULL_TREE);
  gimple_seq_add_seq_without_update(code, own);
  return operand;
}

/* The call of setjmp or its like that begins BLOCK, or null. Nothing may be put before it. */
gimple *setjmp_in(basic_block block) {
  gimple *first = block ? gsi_stmt(gsi_start_nondebug_after_labels_bb(block)) : NULL;
  return first && is_gimple_call(first) && gimple_call_flags(first) & ECF_RETURNS_TWICE ? first
                                                                                        : NULL;
}

gimple *assign_word(tree target, tree value) {
  return useless_type_conversion_p(TREE_TYPE(target), TREE_TYPE(value))
             ? gimple_build_assign(target, value)
             : gimple_build_assign(target, NOP_EXPR, value);
}

void insert(gimple *statement, bool is_after, gimple_seq code) {
  gimple_stmt_iterator position = gsi_for_stmt(statement);
  if (!is_after)
    gsi_insert_seq_before(&position, code, GSI_SAME_STMT);
  else if (!stmt_ends_bb_p(statement))
    gsi_insert_seq_after(&position, code, GSI_SAME_STMT);
  else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs))
    gsi_insert_seq_on_edge(onward, code);
}

} // namespace

tree anchor_words::word_of(const anchor &one) {
  tree &word = m_words[one];
  if (word)
    return word;
  if (one.place == anchor::NO_PLACE)
    return word = copy_of(one.name);

  if (!is_a<gphi *>(SSA_NAME_DEF_STMT(one.name))) {
    m_without_inputs.push_back({one, word = make_ssa_name(ptr_type_node)});
    return word;
  }

  /* Each edge sets a variable, and update_ssa makes the PHI. That works for a computed goto too. */
  tree variable = create_tmp_reg(ptr_type_node, "anchor");
  word = make_ssa_name(ptr_type_node);
  m_at_block_starts.push_back(
      {gimple_bb(SSA_NAME_DEF_STMT(one.name)), gimple_build_assign(word, variable)});
  m_without_inputs.push_back({one, variable});
  return word;
}

/* NAME, or a copy if its life must not be lengthened: a longjmp or a computed goto joins it to
   other names of its variable, or at -O0 the debugger expects them all in one place. */
tree anchor_words::copy_of(tree name) {
  if (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) && (optimize || !SSA_NAME_VAR(name)))
    return name;
  gimple *definition = SSA_NAME_DEF_STMT(name);
  gimple *call = is_a<gphi *>(definition) ? setjmp_in(gimple_bb(definition)) : NULL;
  /* A copy after setjmp is not on every path from there, so it needs a variable. */
  tree copy = call ? create_tmp_reg(TREE_TYPE(name), "anchor") : make_ssa_name(TREE_TYPE(name));
  gimple *code = gimple_build_assign(copy, name);
  if (call)
    m_copies.push_back({call, true, code});
  else if (SSA_NAME_IS_DEFAULT_DEF(name))
    gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), code);
  else if (is_a<gphi *>(definition))
    m_at_block_starts.push_back({gimple_bb(definition), code});
  else
    m_copies.push_back({definition, true, code});
  return copy;
}

void anchor_words::put_on_edge(edge way, gimple *code) {
  gimple *last = gsi_stmt(gsi_last_bb(way->src));
  if (!(way->flags & EDGE_COMPLEX))
    m_on_edges.push_back({way, code});
  else if (last != setjmp_in(way->src)) /* which itself never jumps */
    m_code.push_back({last, false, code});
}

/* `word = result == left ? left's anchor : right's anchor` */
void anchor_words::choose_input(const anchor &one, tree word) {
  gimple *choice = SSA_NAME_DEF_STMT(one.name);
  std::vector<tree> values = choices_of(choice), inputs;
  gimple_seq code = NULL;
  for (tree value : values) {
    anchor input = m_map.input(one, value);
    inputs.push_back(as_operand(
        fold_convert(ptr_type_node, input.name ? word_of(input) : null_pointer_node), &code));
  }
  tree is_left = make_ssa_name(boolean_type_node);
  gimple_seq_add_stmt_without_update(&code,
                                     gimple_build_assign(is_left, EQ_EXPR, one.name, values[0]));
  gimple_seq_add_stmt_without_update(
      &code, gimple_build_assign(word, COND_EXPR, is_left, inputs[0], inputs[1]));
  m_copies.push_back({choice, true, code});
}

void anchor_words::give_inputs(const anchor &one, tree variable) {
  if (!is_a<gphi *>(SSA_NAME_DEF_STMT(one.name)))
    return choose_input(one, variable);
  for (edge way : edges_into(gimple_bb(SSA_NAME_DEF_STMT(one.name)))) {
    anchor input = m_map.input(one, way);
    put_on_edge(way, assign_word(variable, input.name ? word_of(input) : null_pointer_node));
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

tree anchor_words::new_stack_word(tree type, tree local) {
  tree place =
      create_tmp_var(build_qualified_type(TYPE_MAIN_VARIANT(type), TYPE_QUAL_VOLATILE), "anchor");
  TREE_THIS_VOLATILE(place) = TREE_ADDRESSABLE(place) = 1;
  m_stack_words.insert({local, place});
  return place;
}

void anchor_words::store_before(gimple *statement, const anchors &kept, tree local) {
  for (const anchor &one : kept) {
    tree word = word_of(one);
    m_code.push_back(
        {statement, false, gimple_build_assign(new_stack_word(TREE_TYPE(word), local), word)});
  }
}

void anchor_words::store_on_edge(edge way, const anchors &kept) {
  for (const anchor &one : kept) {
    tree word = word_of(one), &place = m_words_for_edges[one];
    if (!place)
      place = new_stack_word(TREE_TYPE(word), NULL_TREE);
    put_on_edge(way, gimple_build_assign(place, word));
  }
}

anchor_words::shadow anchor_words::new_shadow(tree local, HOST_WIDE_INT stride) {
  gimple *allocation = DECL_P(local) ? NULL : SSA_NAME_DEF_STMT(local);
  tree bytes = allocation ? gimple_call_arg(allocation, 0) : DECL_SIZE_UNIT(local);
  tree length = size_binop(TRUNC_DIV_EXPR, fold_convert(sizetype, bytes), size_int(stride));
  length = size_binop(MIN_EXPR, size_binop(MAX_EXPR, length, size_one_node),
                      size_int(MOST_SHADOW_WORDS));
  if (!allocation) {
    tree type = build_array_type_nelts(ptr_type_node, tree_to_uhwi(length));
    return {build_fold_addr_expr(new_stack_word(type, local)), length};
  }
  gimple_seq code = NULL;
  length = as_operand(length, &code);
  tree size = as_operand(size_binop(MULT_EXPR, length, size_int(word_size())), &code);
  gcall *call = gimple_build_call(builtin_decl_explicit(BUILT_IN_ALLOCA), 1, size);
  gimple_call_set_lhs(call, make_ssa_name(ptr_type_node));
  gimple_seq_add_stmt_without_update(&code, call);
  m_code.push_back({allocation, true, code});
  return {gimple_call_lhs(call), length};
}

/* `shadow[(uintptr_t)&element / stride % length] = anchor` */
void anchor_words::store_beside(gimple *statement, const anchors &kept, tree local, tree element) {
  HOST_WIDE_INT stride = int_size_in_bytes(TREE_TYPE(element));
  if (DECL_P(local))
    TREE_ADDRESSABLE(local) = 1;
  tree address = TREE_CODE(element) == TARGET_MEM_REF ? tree_mem_ref_addr(ptr_type_node, element)
                                                      : build_fold_addr_expr(unshare_expr(element));
  tree number = size_binop(TRUNC_DIV_EXPR, fold_convert(sizetype, address), size_int(stride));
  for (size_t rank = 0; rank < kept.size(); rank++) {
    shadow &words = m_shadows[std::make_tuple(local, stride, rank)];
    if (!words.address)
      words = new_shadow(local, stride);
    tree offset = size_binop(MULT_EXPR, size_binop(TRUNC_MOD_EXPR, number, words.length),
                             size_int(word_size()));
    gimple_seq code = NULL;
    tree word = word_of(kept[rank]);
    tree pointer = as_operand(fold_build_pointer_plus(words.address, offset), &code);
    tree place = build2(MEM_REF, TREE_TYPE(word), pointer, null_pointer_node);
    TREE_THIS_VOLATILE(place) = TREE_SIDE_EFFECTS(place) = 1;
    gimple_seq_add_stmt_without_update(&code, gimple_build_assign(place, word));
    m_code.push_back({statement, false, code});
  }
}

void anchor_words::end_scope(gimple *clobber) {
  m_clobbers.push_back(clobber);
}

unsigned anchor_words::finish() {
  if (m_code.empty() && m_on_edges.empty())
    return 0;
  for (size_t i = 0; i < m_without_inputs.size(); i++) {
    std::pair<anchor, tree> word = m_without_inputs[i]; /* a copy, since the list grows */
    give_inputs(word.first, word.second);
  }
  for (gimple *clobber : m_clobbers) {
    if (m_never_cleared.count(gimple_assign_lhs(clobber)))
      continue;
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
