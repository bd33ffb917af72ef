/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the loop that takes the place of a call of qsort. */
#include "mark/sorting.h"

#include "base/arguments.h"
#include "base/calls.h"
#include "base/insertion.h"
#include "base/runtime-symbols.h"
#include "mark/find-writes.h"
#include "mark/written-slots.h"

namespace g1wb {

namespace {

enum { BASE, COUNT, SIZE, COMPARE, ARGUMENT };

/* A program with hooks need not link the runtime, so <g1wb.h> gives its units the sort as inline
   code. There g1wb_sort_begin is named g1wb_sort_begin_. Null in other units. */
tree inline_version(const runtime_function &function) {
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (function.name + std::string("_") == name_of(node->decl))
      return node->decl;
  return NULL_TREE;
}

tree sort_function(const runtime_function &function) {
  tree own = inline_version(function);
  return own ? own : function.decl();
}

tree jump_to(tree label) {
  return build1(GOTO_EXPR, void_type_node, label);
}

tree place(tree label) {
  return build1(LABEL_EXPR, void_type_node, label);
}

} // namespace

void replace_sort(gimple_stmt_iterator *position, write *array, const source_view &source) {
  gcall *sort = as_a<gcall *>(gsi_stmt(*position));
  if (chosen_barrier().calls_hooks() && !inline_version(runtime::g1wb_sort_begin)) {
    auto_diagnostic_group group;
    if (warning_at(user_location(gimple_location(sort)), 0,
                   "g1wb: this sort runs its hook only at the end, so its comparison function must "
                   "not collect or leave by %<longjmp%>"))
      inform(gimple_location(sort),
             "include %<<g1wb.h>%>, and compile a precompiled header with %<barrier=hook%> too");
    return;
  }
  insertion around(sort);
  auto address_of_new = [&](tree type, tree *variable) {
    *variable = around.temporary(type);
    TREE_ADDRESSABLE(*variable) = 1;
    return build_fold_addr_expr(*variable);
  };
  tree memory, offset, length;
  tree state =
      address_of_new(build_array_type_nelts(size_type_node, G1WB_SORT_STATE_WORDS), &memory);
  tree base = around.snapshot(array->address);
  tree whole_size = around.snapshot(array->size);
  bool has_argument = gimple_call_num_args(sort) > ARGUMENT;
  around.add_before(
      build_converting_call(sort_function(runtime::g1wb_sort_begin),
                            {state, base, gimple_call_arg(sort, COUNT), gimple_call_arg(sort, SIZE),
                             gimple_call_arg(sort, COMPARE), size_int(has_argument),
                             has_argument ? gimple_call_arg(sort, ARGUMENT) : null_pointer_node}));

  tree again = create_artificial_label(input_location);
  tree done = create_artificial_label(input_location);
  tree plan = build_converting_call(
      sort_function(runtime::g1wb_sort_plan),
      {state, address_of_new(size_type_node, &offset), address_of_new(size_type_node, &length)});
  around.add_before(place(again));
  around.add_before(build3(COND_EXPR, void_type_node,
                           build2(EQ_EXPR, boolean_type_node, plan, integer_zero_node),
                           jump_to(done), NULL_TREE));
  around.add_after(jump_to(again));
  around.add_after(place(done));
  for (tree variable : {memory, offset, length}) /* or no later call could be a tail call */
    around.add_after(
        build2(MODIFY_EXPR, void_type_node, variable, build_clobber(TREE_TYPE(variable))));

  /* In qsort(items, 4, ...) each move counts as a write of all four slots, so that no range hook is
     needed. In a longer sort it is a write of the bytes that it moves. */
  array->address = base;
  array->size = whole_size;
  if (slots_as_array(*array, source).empty()) {
    array->address = around.snapshot(fold_build_pointer_plus(base, offset));
    array->size = around.snapshot(length);
    if (array->slots.where == WITHIN)
      array->slots = {array->slots.type, NEAR, 0, NULL_TREE, false};
  }

  gcall *move =
      gimple_build_call(sort_function(runtime::g1wb_sort_move), 1, build_fold_addr_expr(memory));
  gimple_set_location(move, gimple_location(sort));
  gsi_replace(position, move, false);
  array->where.statement = move;
  array->owner = certain_owner(*array);
  gimple_stmt_iterator end = *position;
  around.commit(*position, &end);
}

} // namespace g1wb
