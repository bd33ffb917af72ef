/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Removes card barriers on roots, and wraps the arguments that are roots for optimize/ to find. */
#include "owners/roots.h"

#include "base/arguments.h"
#include "base/function-scope.h"
#include "base/walks.h"

namespace g1wb {

namespace {

bool is_only_roots(unsigned homes) {
  return homes & IN_ROOTS && !(homes & ~(IN_ROOTS | IN_AUTOMATIC | IN_NOTHING));
}

} // namespace

void roots_users::add(function *fun) {
  if (!unit_has_roots())
    return;
  for (gimple *statement : statements_in(fun)) {
    gcall *call = dyn_cast<gcall *>(statement);
    marker barrier;
    if (!call || !gimple_call_fndecl(call))
      continue;
    if (read_marker(call, &barrier))
      m_card_sites.push_back({fun, barrier, m_graph->add_use(fun, barrier.address, call)});
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
      if (is_roots_parameter(gimple_call_fndecl(call), i) && !has_barriers_off(fun->decl))
        m_promises.push_back({call, i, m_graph->add_use(fun, gimple_call_arg(call, i), call)});
  }
}

void roots_users::judge() {
  for (const promise &argument : m_promises) {
    auto_diagnostic_group group;
    location_t location = user_location(gimple_location(argument.call));
    if (argument.use.homes() & IN_OBJECT &&
        warning_at(
            location, 0,
            "g1wb: argument %d of %qD is %<G1WB_ROOTS%>, but this one leads into an object, so "
            "stores through it get no barrier",
            argument.index + 1, gimple_call_fndecl(argument.call)))
      inform(location, "pass a local variable and store that afterwards, or remove the annotation");
  }
  m_card_sites.erase(
      std::remove_if(m_card_sites.begin(), m_card_sites.end(),
                     [](const card_site &site) { return !is_only_roots(site.use.homes()); }),
      m_card_sites.end());

  /* Under barrier=hook a helper's hidden parameter already says which arguments are roots. */
  for (const auto &node : m_graph->nodes())
    if (node->made.kind == PARAMETER && !is_only_roots(node->homes) &&
        !(node->is_of_helper && chosen_barrier().calls_hooks()))
      for (const home_use &input : node->inputs)
        if (is_only_roots(input.homes()) && opt_for_fn(input.source->fun->decl, optimize) &&
            TREE_CODE(gimple_call_arg(input.call, parameter_index(node->base))) == SSA_NAME)
          m_arguments.push_back({input.source->fun, input.call, parameter_index(node->base)});
}

void roots_users::apply() {
  for (const card_site &site : m_card_sites) {
    function_scope scope(site.fun);
    retire_marker(site.barrier, REMOVED_ROOTS);
  }
  for (const roots_argument &argument : m_arguments) {
    function_scope scope(argument.caller);
    gimple_stmt_iterator position = gsi_for_stmt(argument.call);
    tree wrapped = build_roots_marker(gimple_call_arg(argument.call, argument.index));
    gimple_call_set_arg(
        argument.call, argument.index,
        force_gimple_operand_gsi(&position, wrapped, true, NULL_TREE, true, GSI_SAME_STMT));
    update_stmt(argument.call);
  }
}

} // namespace g1wb
