/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Appends parameters to a function in place, and arguments to its calls. */
#include "owners/helpers.h"

#include "base/calls.h"
#include "base/function-scope.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* With one of these, code that GCC does not see yet depends on the parameters. */
const char *const FIXED_SIGNATURE_ATTRIBUTES[] = {
    "naked", "interrupt", "target_clones", "omp declare simd", "omp declare target", "simd"};

bool fits_parameters(const gcall *call, tree callee) {
  unsigned index = 0;
  for (tree parameter = DECL_ARGUMENTS(callee); parameter; parameter = DECL_CHAIN(parameter))
    if (index >= gimple_call_num_args(call) ||
        can_be_reference(TREE_TYPE(parameter)) !=
            can_be_reference(TREE_TYPE(gimple_call_arg(call, index++))))
      return false;
  return true;
}

bool can_take_more_arguments(const cgraph_edge *edge) {
  tree callee = edge->callee->decl;
  return edge->call_stmt && gimple_in_ssa_p(DECL_STRUCT_FUNCTION(edge->caller->decl)) &&
         fits_parameters(edge->call_stmt, callee) &&
         gimple_call_num_args(edge->call_stmt) == unsigned(list_length(DECL_ARGUMENTS(callee))) &&
         useless_type_conversion_p(gimple_call_return_type(edge->call_stmt),
                                   TREE_TYPE(TREE_TYPE(callee))) &&
         !gimple_call_must_tail_p(edge->call_stmt);
}

void extend_type(tree helper, const std::vector<tree> &hidden) {
  std::vector<tree> types = parameter_types(helper);
  for (tree name : hidden)
    types.push_back(TREE_TYPE(name));
  tree before = TREE_TYPE(helper);
  TREE_TYPE(helper) = build_type_attribute_qual_variant(
      build_function_type_array(TREE_TYPE(before), types.size(), types.data()),
      TYPE_ATTRIBUTES(before), TYPE_QUALS(before));
}

void replace_call(gcall *call, const vec<tree> &arguments) {
  gcall *longer = gimple_build_call_vec(gimple_call_fndecl(call), arguments);
  gimple_call_set_lhs(longer, gimple_call_lhs(call));
  gimple_call_set_chain(longer, gimple_call_chain(call));
  gimple_call_copy_flags(longer, call);
  gimple_move_vops(longer, call);
  gimple_stmt_iterator position = gsi_for_stmt(call);
  gsi_replace(&position, longer, true);
}

} // namespace

function *body_of_callee(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  cgraph_node *node = callee ? cgraph_node::get(callee) : NULL;
  if (!node || !node->has_gimple_body_p() || node->get_availability() < AVAIL_AVAILABLE)
    return NULL;
  function *body = DECL_STRUCT_FUNCTION(callee);
  return body && gimple_in_ssa_p(body) && fits_parameters(call, callee) ? body : NULL;
}

bool is_helper(function *fun) {
  tree decl = fun->decl;
  cgraph_node *node = cgraph_node::get(decl);
  if (TREE_PUBLIC(decl) || DECL_PRESERVE_P(decl) || DECL_STATIC_CONSTRUCTOR(decl) ||
      DECL_STATIC_DESTRUCTOR(decl) || node->ref_list.first_referring() ||
      !prototype_p(TREE_TYPE(decl)) || stdarg_p(TREE_TYPE(decl)))
    return false;
  for (const char *name : FIXED_SIGNATURE_ATTRIBUTES)
    if (lookup_attribute(name, DECL_ATTRIBUTES(decl)) ||
        lookup_attribute(name, TYPE_ATTRIBUTES(TREE_TYPE(decl))))
      return false;
  for (cgraph_edge *edge = node->callers; edge; edge = edge->next_caller)
    if (!can_take_more_arguments(edge))
      return false;
  return true;
}

std::vector<call_site> calls_of(function *fun) {
  std::vector<call_site> calls;
  for (cgraph_edge *edge = cgraph_node::get(fun->decl)->callers; edge; edge = edge->next_caller)
    if (edge->call_stmt && fits_parameters(edge->call_stmt, fun->decl))
      calls.push_back({DECL_STRUCT_FUNCTION(edge->caller->decl), edge->call_stmt});
  std::reverse(calls.begin(), calls.end()); /* GCC keeps the latest first */
  return calls;
}

tree hidden_parameters::add(function *helper, tree type, const char *name) {
  tree parameter =
      build_decl(DECL_SOURCE_LOCATION(helper->decl), PARM_DECL, get_identifier(name), type);
  DECL_ARG_TYPE(parameter) = type;
  DECL_CONTEXT(parameter) = helper->decl;
  DECL_ARTIFICIAL(parameter) = DECL_IGNORED_P(parameter) = TREE_USED(parameter) = 1;
  if (!m_parameters.count(helper))
    m_helpers.push_back(helper);
  m_parameters[helper].push_back(get_or_create_ssa_default_def(helper, parameter));
  return m_parameters[helper].back();
}

void hidden_parameters::pass(gcall *call, tree parameter, tree argument) {
  m_arguments[{call, parameter}] = argument;
}

void hidden_parameters::commit() {
  for (function *helper : m_helpers) {
    const std::vector<tree> &hidden = m_parameters[helper];
    std::vector<call_site> calls = calls_of(helper);
    extend_type(helper->decl, hidden);
    for (tree name : hidden)
      DECL_ARGUMENTS(helper->decl) = chainon(DECL_ARGUMENTS(helper->decl), SSA_NAME_VAR(name));
    for (const call_site &site : calls) {
      auto_vec<tree> arguments;
      for (unsigned i = 0; i < gimple_call_num_args(site.call); i++)
        arguments.safe_push(gimple_call_arg(site.call, i));
      for (tree name : hidden)
        arguments.safe_push(m_arguments.at({site.call, name}));
      function_scope scope(site.caller);
      replace_call(site.call, arguments);
    }
  }
}

} // namespace g1wb
