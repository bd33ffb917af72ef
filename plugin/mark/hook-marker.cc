/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the plans, and writes and reads both forms of a hook marker. */
#include "mark/hook-marker.h"

#include "base/asm-builder.h"
#include "base/externals.h"
#include "base/walks.h"

namespace g1wb {

namespace {

const char MARKER_FUNCTION[] = "__g1wb_hook";

/* The inliner takes an asm's lines for its size, and a small hook has about this many. */
const char MARKER_TEXT[] = ".error \"g1wb: a hook was not called\"\n\n";

/* The addresses of the plan's functions follow these. They keep GCC from discarding a static hook
   that nothing calls yet. */
enum { ADDRESS, OPERAND, HOME, STATE, HOMES, PLAN, SITE };

/* A plan stays where it is while others are added. */
std::vector<std::unique_ptr<hook_plan>> plans;

std::set<tree> functions_of(const hook_plan &plan, std::vector<tree> *addresses) {
  std::set<tree> functions;
  for (const hook_choice &choice : {plan.slots, plan.loop_range})
    for (const hook_function &one :
         {choice.hook, choice.fallback, choice.owner_lookup, choice.state_lookup})
      if (one.decl && functions.insert(one.decl).second)
        addresses->push_back(build_fold_addr_expr(one.decl));
  return functions;
}

std::vector<tree> operands_of(const hook_marker &marker) {
  std::vector<tree> operands = {
      marker.address, marker.operand,         marker.home,
      marker.state,   size_int(marker.homes), size_int(marker.plan_number),
      marker.site};
  functions_of(marker.plan(), &operands);
  return operands;
}

tree marker_function(bool may_throw) {
  std::string name = MARKER_FUNCTION + std::string(may_throw ? "_that_throws" : "");
  tree known = find_external(name.c_str());
  return known ? known
               : declare_external_function(
                     name.c_str(),
                     build_varargs_function_type_list(void_type_node, ptr_type_node, NULL_TREE),
                     may_throw);
}

} // namespace

const hook_plan &hook_marker::plan() const {
  return *plans[plan_number];
}

unsigned add_hook_plan(const hook_plan &plan) {
  plans.emplace_back(new hook_plan(plan));
  return plans.size() - 1;
}

tree build_hook_marker(const hook_marker &operands) {
  std::vector<tree> unused, arguments = operands_of(operands);
  std::set<tree> functions = functions_of(operands.plan(), &unused);
  bool may_throw = flag_exceptions && std::any_of(functions.begin(), functions.end(),
                                                  [](tree hook) { return !TREE_NOTHROW(hook); });
  return build_call_expr_loc_array(input_location, marker_function(may_throw), arguments.size(),
                                   arguments.data());
}

gasm *build_hook_marker_asm(const hook_marker &operands) {
  vec<tree, va_gc> *inputs = NULL, *clobbers = NULL;
  for (tree operand : operands_of(operands))
    vec_safe_push(inputs, asm_operand("X", unshare_expr(operand)));
  vec_safe_push(clobbers, build_tree_list(NULL_TREE, asm_string("memory")));
  gasm *marker = gimple_build_asm_vec(MARKER_TEXT, inputs, NULL, clobbers, NULL);
  gimple_asm_set_volatile(marker, true);
  gimple_set_location(marker, gimple_location(operands.statement));
  return marker;
}

bool is_hook_marker_function(tree function) {
  return has_prefix(name_of(function), MARKER_FUNCTION);
}

bool is_hook_marker(const gimple *statement) {
  if (const gasm *as_asm = dyn_cast<const gasm *>(statement))
    return strcmp(gimple_asm_string(as_asm), MARKER_TEXT) == 0;
  return is_gimple_call(statement) && is_hook_marker_function(gimple_call_fndecl(statement));
}

bool read_hook_marker(gimple *statement, hook_marker *found) {
  if (!is_hook_marker(statement))
    return false;
  auto operand = [&](int index) {
    return is_gimple_call(statement)
               ? gimple_call_arg(statement, index)
               : TREE_VALUE(gimple_asm_input_op(as_a<gasm *>(statement), index));
  };
  *found = {statement,
            operand(ADDRESS),
            operand(OPERAND),
            operand(HOME),
            operand(STATE),
            unsigned(tree_to_uhwi(operand(HOMES))),
            unsigned(tree_to_uhwi(operand(PLAN))),
            operand(SITE)};
  return true;
}

std::vector<hook_marker> hook_markers_in(function *fun) {
  std::vector<hook_marker> markers;
  hook_marker found;
  for (gimple *statement : statements_in(fun))
    if (read_hook_marker(statement, &found))
      markers.push_back(found);
  return markers;
}

void update_hook_marker(const hook_marker &changed) {
  gimple_call_set_arg(changed.statement, HOME, changed.home);
  gimple_call_set_arg(changed.statement, STATE, changed.state);
  gimple_call_set_arg(changed.statement, HOMES, size_int(changed.homes));
  update_stmt(changed.statement);
}

} // namespace g1wb
