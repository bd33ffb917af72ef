/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mark/sorting.h"

#include "../../runtime/abi.h"
#include "base/arguments.h"
#include "base/insertion.h"
#include "base/runtime-symbols.h"
#include "mark/classify.h"

namespace g1wb {

namespace {

enum { BASE, COUNT, SIZE, COMPARE, ARGUMENT };

/* A program with hooks need not link the runtime, so its units have the sort as inline code. */
tree inline_function(const std::string &name) {
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (name + "_" == name_of(node->decl))
      return node->decl;
  return NULL_TREE;
}

tree sort_function(const std::string &name, tree type, bool runs_program_code) {
  if (tree function = inline_function(name))
    return function;
  return runs_program_code ? runtime_function_with_callbacks(name.c_str(), type)
                           : runtime_function(name.c_str(), type);
}

tree call_sort(const char *name, tree result, std::vector<tree> arguments, bool compares = false) {
  std::vector<tree> types;
  for (tree &argument : arguments) {
    types.push_back(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node : size_type_node);
    argument = fold_convert(types.back(), argument);
  }
  tree type = build_function_type_array(result, types.size(), types.data());
  return build_call_expr_loc_array(input_location, sort_function(name, type, compares),
                                   arguments.size(), arguments.data());
}

tree jump_to(tree label) {
  return build1(GOTO_EXPR, void_type_node, label);
}

tree place(tree label) {
  return build1(LABEL_EXPR, void_type_node, label);
}

} // namespace

void replace_sort(gimple_stmt_iterator *position, write *array) {
  gcall *sort = as_a<gcall *>(gsi_stmt(*position));
  if (options.barrier == BARRIER_HOOK && !inline_function("g1wb_sort_begin")) {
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
      call_sort("g1wb_sort_begin", void_type_node,
                {state, base, gimple_call_arg(sort, COUNT), gimple_call_arg(sort, SIZE),
                 gimple_call_arg(sort, COMPARE), size_int(has_argument),
                 has_argument ? gimple_call_arg(sort, ARGUMENT) : null_pointer_node}));

  tree again = create_artificial_label(input_location);
  tree done = create_artificial_label(input_location);
  tree plan = call_sort(
      "g1wb_sort_plan", integer_type_node,
      {state, address_of_new(size_type_node, &offset), address_of_new(size_type_node, &length)},
      true);
  around.add_before(place(again));
  around.add_before(build3(COND_EXPR, void_type_node,
                           build2(EQ_EXPR, boolean_type_node, plan, integer_zero_node),
                           jump_to(done), NULL_TREE));
  around.add_after(jump_to(again));
  around.add_after(place(done));
  for (tree variable : {memory, offset, length}) /* or no later call could be a tail call */
    around.add_after(
        build2(MODIFY_EXPR, void_type_node, variable, build_clobber(TREE_TYPE(variable))));

  /* A few slots keep a barrier each, so that they need no range hook. */
  array->address = base;
  array->size = whole_size;
  if (slots_as_array(*array).empty()) {
    array->address = around.snapshot(fold_build_pointer_plus(base, offset));
    array->size = around.snapshot(length);
    if (array->slots.where == WITHIN)
      array->slots = {array->slots.type, NEAR, 0, NULL_TREE, false};
  }

  gcall *move = gimple_build_call_from_tree(
      call_sort("g1wb_sort_move", void_type_node, {unshare_expr(state)}), NULL_TREE);
  gimple_call_set_arg(move, 0, build_fold_addr_expr(memory));
  gimple_set_location(move, gimple_location(sort));
  gsi_replace(position, move, false);
  gimple_stmt_iterator end = *position;
  around.commit(*position, &end);
}

} // namespace g1wb
