/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Appends statements and edges, and keeps the blocks' counts and loops right. */
#include "lower/cfg-builder.h"

#include "base/arguments.h"
#include "base/asm-builder.h"
#include "base/calls.h"

namespace g1wb {

cfg_builder::cfg_builder(gimple *statement)
    : m_location(gimple_location(statement)), m_current(gimple_bb(statement)) {
  edge onward = split_block(m_current, statement);
  m_done = onward->dest;
  remove_edge(onward);
}

basic_block cfg_builder::new_block() {
  basic_block block = create_empty_bb(m_done->prev_bb);
  add_bb_to_loop(block, m_done->loop_father);
  block->count = m_done->count.apply_scale(0, 1);
  return block;
}

void cfg_builder::begin_step(const char *step) {
  if (!options.step_lines)
    return;
  /* objdump names a file only where the line changes, so each step has a line that no other has. */
  static std::map<std::string, int> lines;
  int line = lines.emplace(step, 1000000 + lines.size()).first->second;
  linemap_add(line_table, LC_ENTER, false, concat("<g1wb: ", step, ">", NULL), line);
  location_t place = linemap_line_start(line_table, line, 0);
  linemap_add(line_table, LC_LEAVE, false, NULL, 0);
  m_location = set_block(place, LOCATION_BLOCK(m_location));
}

void cfg_builder::append(gimple *statement) {
  gimple_set_location(statement, m_location);
  gimple_stmt_iterator end = gsi_last_bb(m_current);
  gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

tree cfg_builder::compute(tree_code code, tree left, tree right) {
  if (TREE_CODE(left) == INTEGER_CST && TREE_CODE(right) == INTEGER_CST)
    return fold_build2(code, TREE_TYPE(left), left, right);
  tree result = make_ssa_name(TREE_TYPE(left));
  append(gimple_build_assign(result, code, left, right));
  return result;
}

tree cfg_builder::convert(tree type, tree value) {
  if (TREE_CODE(value) == INTEGER_CST)
    return fold_convert(type, value);
  if (useless_type_conversion_p(type, TREE_TYPE(value)))
    return unshare_expr(value);
  tree result = make_ssa_name(type);
  append(gimple_build_assign(result, NOP_EXPR, unshare_expr(value)));
  return result;
}

tree cfg_builder::load(tree lvalue) {
  tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(lvalue)));
  append(gimple_build_assign(result, lvalue));
  return result;
}

void cfg_builder::store(tree lvalue, tree value) {
  append(gimple_build_assign(lvalue, value));
}

gcall *cfg_builder::build_call(tree callee, const std::vector<tree> &arguments) {
  std::vector<tree> types = parameter_types(callee);
  gcc_assert(types.size() == arguments.size());
  auto_vec<tree> values;
  for (size_t i = 0; i < arguments.size(); i++)
    values.safe_push(convert(types[i], arguments[i]));
  gcall *statement = gimple_build_call_vec(callee, values);
  tree result = TREE_TYPE(TREE_TYPE(callee));
  if (!VOID_TYPE_P(result))
    gimple_call_set_lhs(statement, make_ssa_name(result));
  return statement;
}

tree cfg_builder::call_program(tree callee, const std::vector<tree> &arguments, int landing_pad) {
  gcall *statement = build_call(callee, arguments);
  append(statement);
  if (landing_pad && stmt_could_throw_p(cfun, statement))
    add_stmt_to_eh_lp(statement, landing_pad);
  if (stmt_can_throw_internal(cfun, statement)) {
    basic_block handler =
        label_to_block(cfun, get_eh_landing_pad_from_number(landing_pad)->post_landing_pad);
    edge thrown = make_edge(m_current, handler, EDGE_EH), model = find_edge(m_done, handler);
    thrown->probability = profile_probability::never();
    for (gphi_iterator i = gsi_start_phis(handler); !gsi_end_p(i); gsi_next(&i))
      add_phi_arg(i.phi(), PHI_ARG_DEF_FROM_EDGE(i.phi(), model), thrown, UNKNOWN_LOCATION);
    basic_block onward = new_block();
    jump(onward);
    continue_in(onward);
  }
  return gimple_call_lhs(statement);
}

tree cfg_builder::call(const runtime_function &function, const std::vector<tree> &arguments) {
  gcall *statement = build_call(function.decl(), arguments);
  asm_recipe save = arch_save_reserved();
  tree reserved = save.text ? assemble(save, ptr_type_node, {}) : NULL_TREE;
  append(statement);
  if (reserved)
    assemble(arch_restore_reserved(), NULL_TREE, {reserved});
  return gimple_call_lhs(statement);
}

tree cfg_builder::assemble(const asm_recipe &recipe, tree result, const std::vector<tree> &inputs) {
  tree output = result ? make_ssa_name(result) : NULL_TREE;
  gasm *statement = build_asm(recipe, output, inputs);
  gimple_asm_set_volatile(statement, !output || recipe.clobbers[0]);
  append(statement);
  return output;
}

void cfg_builder::connect(basic_block target, int flags, profile_probability probability) {
  edge way = make_edge(m_current, target, flags);
  way->probability = probability;
  if (target != m_done)
    target->count += way->count();
}

void cfg_builder::branch_if(tree_code code, tree left, tree right, int permille,
                            basic_block target) {
  append(gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE));
  profile_probability taken = profile_probability::guessed_always().apply_scale(permille, 1000);
  basic_block otherwise = new_block();
  connect(target, EDGE_TRUE_VALUE, taken);
  connect(otherwise, EDGE_FALSE_VALUE, taken.invert());
  m_current = otherwise;
}

void cfg_builder::jump(basic_block target) {
  connect(target, EDGE_FALLTHRU, profile_probability::always());
  m_current = NULL;
}

void cfg_builder::end_function(tree result) {
  append(gimple_build_return(result));
  make_single_succ_edge(m_current, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  m_current = NULL;
}

gphi *cfg_builder::new_merge(tree type) {
  return create_phi_node(make_ssa_name(type), new_block());
}

void cfg_builder::pass_to(gphi *merge, tree value) {
  add_phi_arg(merge, value, gimple_bb(merge)->preds->last(), m_location);
}

gphi *cfg_builder::begin_loop(tree first) {
  gphi *loop = new_merge(TREE_TYPE(first));
  repeat(loop, first);
  continue_in(gimple_bb(loop));
  loops_state_set(LOOPS_NEED_FIXUP);
  return loop;
}

void cfg_builder::repeat(gphi *loop, tree value) {
  jump(gimple_bb(loop));
  pass_to(loop, value);
}

void cfg_builder::continue_in(basic_block block) {
  gcc_assert(!m_current);
  m_current = block;
}

} // namespace g1wb
