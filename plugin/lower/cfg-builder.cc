/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "lower/cfg-builder.h"

#include "base/arguments.h"
#include "base/asm-builder.h"
#include "base/runtime-symbols.h"

namespace g1wb {

flow::flow(gimple *statement)
    : m_location(gimple_location(statement)), m_current(gimple_bb(statement)) {
  edge onward = split_block(m_current, statement);
  m_done = onward->dest;
  remove_edge(onward);
}

basic_block flow::new_block() {
  basic_block block = create_empty_bb(m_done->prev_bb);
  add_bb_to_loop(block, m_done->loop_father);
  block->count = m_done->count.apply_scale(0, 1);
  return block;
}

void flow::begin_step(const char *step) {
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

void flow::append(gimple *statement) {
  gimple_set_location(statement, m_location);
  gimple_stmt_iterator end = gsi_last_bb(m_current);
  gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

tree flow::compute(tree_code code, tree left, tree right) {
  if (TREE_CODE(left) == INTEGER_CST && TREE_CODE(right) == INTEGER_CST)
    return fold_build2(code, TREE_TYPE(left), left, right);
  tree result = make_ssa_name(TREE_TYPE(left));
  append(gimple_build_assign(result, code, left, right));
  return result;
}

tree flow::convert(tree type, tree value) {
  if (TREE_CODE(value) == INTEGER_CST)
    return fold_convert(type, value);
  if (useless_type_conversion_p(type, TREE_TYPE(value)))
    return unshare_expr(value);
  tree result = make_ssa_name(type);
  append(gimple_build_assign(result, NOP_EXPR, unshare_expr(value)));
  return result;
}

tree flow::load(tree lvalue) {
  tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(lvalue)));
  append(gimple_build_assign(result, lvalue));
  return result;
}

void flow::store(tree lvalue, tree value) {
  append(gimple_build_assign(lvalue, value));
}

tree flow::call(const char *function, const std::vector<tree> &arguments, tree result) {
  auto_vec<tree> types, values;
  for (tree argument : arguments) {
    types.safe_push(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node : size_type_node);
    values.safe_push(convert(types.last(), argument));
  }
  tree type = build_function_type_array(result, types.length(), types.address());
  gcall *statement = gimple_build_call_vec(runtime_function(function, type), values);
  if (!VOID_TYPE_P(result))
    gimple_call_set_lhs(statement, make_ssa_name(result));
  asm_recipe save = arch_save_reserved();
  tree reserved = save.text ? assemble(save, ptr_type_node, {}) : NULL_TREE;
  append(statement);
  if (reserved)
    assemble(arch_restore_reserved(), NULL_TREE, {reserved});
  return gimple_call_lhs(statement);
}

tree flow::assemble(const asm_recipe &recipe, tree result, const std::vector<tree> &inputs) {
  tree output = result ? make_ssa_name(result) : NULL_TREE;
  gasm *statement = build_asm(recipe, output, inputs);
  gimple_asm_set_volatile(statement, !output || recipe.clobbers[0]);
  append(statement);
  return output;
}

void flow::connect(basic_block target, int flags, profile_probability probability) {
  edge way = make_edge(m_current, target, flags);
  way->probability = probability;
  if (target != m_done)
    target->count += way->count();
}

void flow::branch_if(tree_code code, tree left, tree right, int permille, basic_block target) {
  append(gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE));
  profile_probability taken = profile_probability::guessed_always().apply_scale(permille, 1000);
  basic_block otherwise = new_block();
  connect(target, EDGE_TRUE_VALUE, taken);
  connect(otherwise, EDGE_FALSE_VALUE, taken.invert());
  m_current = otherwise;
}

void flow::jump(basic_block target) {
  connect(target, EDGE_FALLTHRU, profile_probability::always());
  m_current = NULL;
}

void flow::continue_in(basic_block block) {
  gcc_assert(!m_current);
  m_current = block;
}

} // namespace g1wb
