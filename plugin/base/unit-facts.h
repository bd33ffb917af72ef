/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Remembers what parsing has seen, such as "a reference was declared". A variable of the plugin
   would not do, since a precompiled header would not restore it. GCC's identifiers are restored, so
   a fact is kept as an identifier, with a space in it that no program can spell. */
#ifndef G1WB_BASE_UNIT_FACTS_H
#define G1WB_BASE_UNIT_FACTS_H

#include "base/gcc-api.h"

namespace g1wb {

inline void note_fact(const std::string &fact) {
  get_identifier(("g1wb: " + fact).c_str());
}

/* GCC frees unused identifiers some time after parsing. Ask before that, and keep the answer. */
inline bool is_fact(const std::string &fact) {
  return maybe_get_identifier(("g1wb: " + fact).c_str());
}

/* A TREE_LIST that hangs on such an identifier, latest entry first. It lasts while GCC parses. */
inline tree kept_list(const char *name) {
  tree identifier = maybe_get_identifier(("g1wb: " + std::string(name)).c_str());
  return identifier ? TREE_TYPE(identifier) : NULL_TREE;
}

inline void add_to_kept_list(const char *name, tree value) {
  tree identifier = get_identifier(("g1wb: " + std::string(name)).c_str());
  TREE_TYPE(identifier) = tree_cons(NULL_TREE, value, TREE_TYPE(identifier));
}

} // namespace g1wb

#endif
