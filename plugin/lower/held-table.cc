/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the loops for which holding the table pays, and loads it before them. */
#include "lower/held-table.h"

#include "base/lvalues.h"
#include "base/walks.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* Below these, the loads and the registers cost more than they save. */
const int FEWEST_REGISTERS = 12;
const int FEWEST_BARRIERS_PER_ENTRY = 5;

held_table load_before(class loop *loop) {
  held_table table;
  gimple_seq code = NULL;
  for (int i = 0; i < HELD_WORDS; i++) {
    table.words[i] = make_ssa_name(pointer_sized_int_node);
    gimple_seq_add_stmt(&code, gimple_build_assign(table.words[i], table_word(i)));
  }
  tree &begin = table.words[G1WB_TABLE_HEAP_BEGIN];
  tree negated = make_ssa_name(pointer_sized_int_node);
  gimple_seq_add_stmt(&code, gimple_build_assign(negated, NEGATE_EXPR, begin));
  begin = negated;
  gsi_insert_seq_on_edge_immediate(loop_preheader_edge(loop), code);
  return table;
}

} // namespace

void table_holder::survey(function *fun) {
  for (gimple *statement : statements_in(fun))
    if (could_collect(statement))
      for (class loop *loop = gimple_bb(statement)->loop_father; loop; loop = loop_outer(loop))
        m_collecting.insert(loop);
}

const held_table *table_holder::for_block(basic_block block) {
  class loop *widest = NULL;
  for (class loop *loop = block->loop_father; loop_outer(loop) && !m_collecting.count(loop);
       loop = loop_outer(loop))
    widest = loop;
  if (!widest || target_avail_regs < FEWEST_REGISTERS || !optimize_loop_for_speed_p(widest))
    return NULL;
  edge entry = loop_preheader_edge(widest);
  if (entry->flags & EDGE_COMPLEX ||
      !(block->count > entry->count().apply_scale(FEWEST_BARRIERS_PER_ENTRY, 1)))
    return NULL;
  if (!m_tables.count(widest))
    m_tables[widest] = load_before(widest);
  return &m_tables[widest];
}

} // namespace g1wb
