/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each word of an optimised function is: one that came from outside as it is, or the result of
   arithmetic, which GCC may have arranged so that it points nowhere. */
#ifndef G1WB_KEEP_DERIVATIONS_H
#define G1WB_KEEP_DERIVATIONS_H

#include "base/gcc-api.h"

namespace g1wb {

class derivations {
public:
  explicit derivations(function *fun);

  /* Whether NAME is a parameter, a load or a result, or a copy or a choice of such words. */
  bool is_unchanged(tree name) const {
    return !m_is_computed[SSA_NAME_VERSION(name)];
  }

  /* Whether NAME is a pointer, or an integer that becomes one, as `word` in `(T *)(word - 1)`. */
  bool is_address(tree name) const {
    return POINTER_TYPE_P(TREE_TYPE(name)) || m_becomes_address[SSA_NAME_VERSION(name)];
  }

private:
  void note_computed(tree name);
  void note_address(tree value);

  std::vector<bool> m_is_computed, m_becomes_address;
};

/* A data pointer, or an integer of its size. */
bool is_word(const_tree value);

/* Whether STATEMENT computes its result from registers alone. */
bool is_arithmetic(gimple *statement);

/* The word that STATEMENT only copies or converts, or null. */
tree copied_word(gimple *statement);

/* Whether STATEMENT takes a word out of something bigger, such as a vector or a 64-bit box. */
bool extracts_word(gimple *statement);

/* Whether STATEMENT is like `word / size * size`, which may still be an address. */
bool rounds_word(gimple *statement);

/* The two values that STATEMENT picks one of, as `MIN (a, b)` does. Otherwise none. */
std::vector<tree> choices_of(gimple *statement);

/* The operands that still are in the result as they were, apart from an offset or a tag: `x` and
   `y` in `x - y`, `x` in `x & ~7` and in `x << 16 >> 16`, and none in `x * 8`. */
std::vector<tree> terms_of(gimple *arithmetic);

/* What VALUES are made from by arithmetic and choices: loads, results, parameters and addresses. It
   looks at a few dozen steps. */
std::vector<tree> sources_of(std::vector<tree> values);

/* Whether PHI is of a number that its loop adds others to, as by `sum += *p`. */
bool is_running_sum(gphi *phi);

/* The operands of an indirection that may be its address. */
std::vector<tree> parts_of_address(tree indirection);

/* The MEM_REF or TARGET_MEM_REF that LVALUE lies in, or null if no pointer leads to it. */
tree indirection_of(tree lvalue);

} // namespace g1wb

#endif
