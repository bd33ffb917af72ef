/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's lists and trees, in forms that a range-based `for` or a lambda can take. */
#ifndef G1WB_BASE_WALKS_H
#define G1WB_BASE_WALKS_H

#include "base/gcc-api.h"

namespace g1wb {

/* None if TYPE is no struct or union. Members that an error has left with no place are left out. */
inline std::vector<tree> members_of(tree type) {
  std::vector<tree> members;
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !error_operand_p(field) && DECL_FIELD_OFFSET(field))
        members.push_back(field);
  return members;
}

/* Block by block, without the PHIs. */
inline std::vector<gimple *> statements_in(function *fun) {
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      statements.push_back(gsi_stmt(at));
  return statements;
}

/* Whether IS_WANTED(node) holds for a node of the GENERIC in ROOT. It gets each node once, by
   reference, and may replace it. */
template <typename predicate> bool any_node(tree &root, predicate is_wanted) {
  auto step = [](tree *node, int *, void *data) {
    return (*static_cast<predicate *>(data))(*node) ? *node : NULL_TREE;
  };
  return walk_tree_without_duplicates(&root, step, &is_wanted);
}

template <typename visitor> void for_each_node(tree &root, visitor visit) {
  any_node(root, [&](tree &node) { return visit(node), false; });
}

/* Where to add code to a GENERIC body: within the scope of its variables. */
inline tree &statements_of_body(tree &body) {
  return TREE_CODE(body) == BIND_EXPR ? BIND_EXPR_BODY(body) : body;
}

} // namespace g1wb

#endif
