/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds the code that computes a pointer's home_word beside the pointer itself. A PHI of pointers
   gets a PHI of words, and a parameter gets a hidden one. GCC folds most of that away again. */
#ifndef G1WB_OWNERS_HOME_WORDS_H
#define G1WB_OWNERS_HOME_WORDS_H

#include "owners/helpers.h"
#include "owners/homes.h"

namespace g1wb {

class home_words {
public:
  explicit home_words(hidden_parameters *hidden) : m_hidden(hidden) {}

  /* A GIMPLE value that holds at the STATEMENT of USE. Code for edges is left pending on them. */
  tree word_for(const home_use &use, gimple *statement);

private:
  tree word_of(const home_use &use);
  tree name_of_word(home_node *node);
  void define_word(home_node *node);

  hidden_parameters *m_hidden;
  std::map<const home_node *, tree> m_words;
  std::vector<home_node *> m_undefined; /* they have a name, and no code for it yet */
};

} // namespace g1wb

#endif
