/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sees through the temporaries of high GIMPLE, back to what the source said. By then `a->b->c = v`
   is `tmp = a->b; tmp->c = v;`, and `items[i]` is a sum of a pointer and a product. */
#ifndef G1WB_MARK_SOURCE_VIEW_H
#define G1WB_MARK_SOURCE_VIEW_H

#include "base/gcc-api.h"

namespace g1wb {

class source_view {
public:
  explicit source_view(function *fun);

  /* The object that POINTER was made to point at or into, as an lvalue. */
  tree pointee(tree pointer) const;

  /* The same, also through a local variable that is assigned just once. */
  tree only_pointee(tree pointer) const;

  /* pointee(POINTER), and all else that its variable is pointed at anywhere in the function. */
  std::vector<tree> possible_pointees(tree pointer) const;

  /* Whether LVALUE is part of a variable on the stack or in a register. */
  bool is_automatic(tree lvalue) const;

  /* Whether the VALUE of STORE is what its slot held, plus an offset, as in `slot++`. A distance
     between addresses is no such offset: `slot += new - old` relocates. */
  bool is_offset_of_old_value(tree value, const gimple *store) const;

  /* Whether POINTER is like `items + i`. */
  bool is_indexed(tree pointer) const;

  /* Whether a store of VALUE to LVALUE may bring bits of an address there. That of a constant or
     of a truth value does not, and nor do `count++` and `x = y * 0.5`. */
  bool may_bring_address(tree value, tree lvalue) const;

  /* EXPRESSION in C, as in "n->left->items[i]". */
  std::string text(tree expression, int depth = 0) const;

  /* LVALUE by its type, for where a variable would mean nothing: "Table.array[]" for
     `t->array[i]`, and "TValue.value" for a macro's `io->value`. */
  std::string member_text(tree lvalue) const;

private:
  static tree note_definition(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk);
  /* Null for a temporary that is assigned more than once, and for any other variable. */
  gimple *definition(tree temporary) const;
  bool may_be_made_of_addresses(tree number, std::set<tree> *seen) const;
  std::string value_text(const gimple *definition, int depth) const;

  std::map<tree, std::vector<gimple *>> m_assignments; /* of each variable */
};

} // namespace g1wb

#endif
