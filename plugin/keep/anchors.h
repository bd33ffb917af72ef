/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the *anchors* of each value: the words that must stay on the stack or in a register for as
   long as the value is in use, since a conservative collector can tell their objects by them.

     biased = table - 8 * first;     `table` is an anchor of `biased`
     buffer = blob->buffer;          `blob` is one of `buffer`

   After `p = c ? a + 8 : b + 8` the anchor is a *new word*, which the plugin adds: `c ? a : b`. */
#ifndef G1WB_KEEP_ANCHORS_H
#define G1WB_KEEP_ANCHORS_H

#include "keep/derivations.h"

namespace g1wb {

/* How a value depends on an anchor. */
enum tie {
  MADE_FROM_ADDRESS, /* by any arithmetic, from a pointer or an integer that is used as one */
  MADE_FROM_INTEGER, /* by offsets and tags, from another integer, which may be a reference too */
  READ_FROM, /* from the anchor's object, whose finalizer may end what the value stands for */
  TIE_COUNT
};

struct anchor {
  tree name;
  /* With NO_PLACE the anchor is NAME itself. Otherwise NAME is the result of a PHI, or of a choice
     such as MIN, and the anchor is the new word with this index among those for `place_tie`. */
  static const int NO_PLACE = -1;
  int place;
  tie place_tie;
  /* For READ_FROM: the member that was read, as member_number gives it. What a REFERENCE_MEMBER
     leads to is an object of its own, and no part of the holder. */
  static const HOST_WIDE_INT REFERENCE_MEMBER = HOST_WIDE_INT_MAX;
  HOST_WIDE_INT member;

  bool operator==(const anchor &other) const {
    return name == other.name && place == other.place && place_tie == other.place_tie;
  }
  bool operator<(const anchor &other) const {
    return std::make_tuple(SSA_NAME_VERSION(name), place, place_tie) <
           std::make_tuple(SSA_NAME_VERSION(other.name), other.place, other.place_tie);
  }
};

/* The most direct comes first. */
typedef std::vector<anchor> anchors;

/* Appends those that ALL does not have yet. */
void add_anchors(anchors *all, const anchors &more);

class anchor_map {
public:
  /* It needs FUN's dominators, and numbers its statements. */
  explicit anchor_map(function *fun);

  /* Of an operand of USER. That is a register, a constant or an address such as `&p->member`. */
  anchors of(tree value, tie how, gimple *user) const;

  /* Of the address of an lvalue. */
  anchors of_place(tree lvalue, tie how, gimple *user) const;

  /* The READ_FROM anchors of what USER loads from an lvalue. */
  anchors of_contents(tree lvalue, gimple *user) const;

  /* The same for what CALL returns. */
  anchors of_result(gcall *call) const;

  /* The READ_FROM anchors that reach PHI on the edge WAY, if its block can have no new words. */
  anchors lost_on(gphi *phi, edge way) const;

  const derivations &words() const {
    return m_derivations;
  }

  /* The value of a new WORD on the edge WAY into its block. Its name is null if there is none. */
  anchor input(const anchor &word, edge way) const;

  /* The same for the word of a choice, if that picks VALUE. */
  anchor input(const anchor &word, tree value) const;

private:
  /* What earlier rounds have decided for a PHI. It holds until other anchors enter its loop. */
  struct merge {
    anchors entering;
    anchors not_on_every_edge;
    size_t places = 0;
  };

  anchors &known(tree name, tie how) {
    return m_known[SSA_NAME_VERSION(name) * TIE_COUNT + how];
  }
  bool update(basic_block block);
  anchors compute(tree name, tie how);
  anchors as_own_anchor(tree name, tie how) const;
  anchors of_arithmetic(gimple *statement, tie how) const;
  anchors of_merge(gphi *phi, tie how);
  bool starts_anew(gphi *phi, edge way, tie how) const;
  anchors on_edge(gphi *phi, edge way, tie how) const;
  anchors at(tree value, tie how, basic_block block, gimple *user) const;
  void note_store(gimple *statement);
  bool is_back_edge(edge way) const {
    return m_order[way->src->index] >= m_order[way->dest->index];
  }

  derivations m_derivations;
  std::vector<int> m_order; /* of each block, in reverse postorder */
  std::vector<anchors> m_known;
  std::map<std::pair<tree, tie>, merge> m_merges;
  std::set<gphi *> m_running_sums;
  std::map<tree, std::vector<gimple *>> m_stores; /* the stores of each value into objects */
};

} // namespace g1wb

#endif
