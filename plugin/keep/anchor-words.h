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

  /* Adds `asm volatile("" : : "g"(anchor))`, which emits no instruction. With ORDERS_LOADS it
     clobbers memory too, so that GCC moves no earlier load past it. */
  void use_before(gimple *statement, const anchors &kept, bool orders_loads);
  void use_after(gimple *statement, const anchors &kept, bool orders_loads = false);

  /* Stores each anchor into a stack word of its own. That is cleared when LOCAL, if there is one,
     goes out of scope. */
  void store_before(gimple *statement, const anchors &kept, tree local);
  void store_on_edge(edge way, const anchors &kept);

  /* For `local[i] = blob->buffer` in a loop, where each ELEMENT needs its own anchors: stores them
     at the same index of a *shadow* array, which is made beside LOCAL. */
  void store_beside(gimple *statement, const anchors &kept, tree local, tree element);

  /* Clears a local's stack words at its CLOBBER, unless a value that was read from it lives on. */
  void end_scope(gimple *clobber);
  void never_clear(const std::vector<tree> &locals) {
    m_never_cleared.insert(locals.begin(), locals.end());
  }
  bool has_stack_words(tree local) const {
    return m_stack_words.count(local);
  }

  /* Returns the pass's TODO flags. */
  unsigned finish();

private:
  struct planned_code {
    gimple *statement;
    bool is_after;
    gimple_seq code;
  };
  struct shadow {
    tree address, length;
  };

  tree word_of(const anchor &one);
  tree copy_of(tree name);
  tree new_stack_word(tree type, tree local);
  shadow new_shadow(tree local, HOST_WIDE_INT stride);
  void put_on_edge(edge way, gimple *code);
  void choose_input(const anchor &one, tree word);
  void give_inputs(const anchor &one, tree variable);
  void use(gimple *statement, bool is_after, const anchors &kept, bool orders_loads);

  const anchor_map &m_map;
  std::map<anchor, tree> m_words;
  std::vector<std::pair<anchor, tree>> m_without_inputs;
  std::vector<planned_code> m_copies, m_code;
  std::vector<std::pair<basic_block, gimple *>> m_at_block_starts;
  std::vector<std::pair<edge, gimple *>> m_on_edges;
  std::multimap<tree, tree> m_stack_words; /* by their locals */
  std::map<std::tuple<tree, HOST_WIDE_INT, size_t>, shadow>
      m_shadows; /* by local, stride and anchor's index */
  std::map<anchor, tree> m_words_for_edges;
  std::set<tree> m_never_cleared;
  std::vector<gimple *> m_clobbers;
};

} // namespace g1wb

#endif
