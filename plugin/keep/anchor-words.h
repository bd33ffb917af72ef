/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that keeps anchors on the stack or in registers. */
#ifndef G1WB_KEEP_ANCHOR_WORDS_H
#define G1WB_KEEP_ANCHOR_WORDS_H

#include "keep/anchors.h"

namespace g1wb {

/* It only plans code until `finish`, so the function stays as the anchor_map knows it. */
class anchor_words {
public:
  explicit anchor_words(const anchor_map &map) : m_map(map) {}

  /* `asm volatile("" : : "g"(anchor))`, which is no instruction. If it ORDERS_LOADS, none that
     comes before it is moved behind it. */
  void use_before(gimple *statement, const anchors &kept, bool orders_loads);
  void use_after(gimple *statement, const anchors &kept, bool orders_loads = false);

  /* Stores each anchor into a stack word of its own. That is cleared when VARIABLE, if there is
     one, goes out of scope. */
  void store_before(gimple *statement, const anchors &kept, tree variable);
  void end_scope(gimple *clobber);
  bool has_stack_word(tree variable) const {
    return variable && m_stack_words.count(variable);
  }

  /* Returns the pass's TODO flags. */
  unsigned finish();

private:
  struct planned_code {
    gimple *statement;
    bool is_after;
    gimple *code;
  };

  tree word_of(const anchor &one);
  tree copy_of(tree name);
  void give_inputs(const anchor &one, tree variable);
  void use(gimple *statement, bool is_after, const anchors &kept, bool orders_loads);

  const anchor_map &m_map;
  std::map<anchor, tree> m_words;
  std::vector<std::pair<anchor, tree>> m_without_inputs;
  std::vector<planned_code> m_copies, m_code;
  std::vector<std::pair<basic_block, gimple *>> m_at_block_starts;
  std::vector<std::pair<edge, gimple *>> m_on_edges;
  std::multimap<tree, tree> m_stack_words; /* by their variables */
  std::vector<gimple *> m_clobbers;
};

} // namespace g1wb

#endif
