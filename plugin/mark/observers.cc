/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An observer is a G1WB_BEFORE or G1WB_AFTER function. This checks its parameters, and calls it. */
#include "mark/observers.h"

#include "base/arguments.h"
#include "base/calls.h"
#include "base/insertion.h"
#include "base/runtime-symbols.h"
#include "types/description.h"

namespace g1wb {

namespace {

bool is_same_type(tree parameter, tree operand) {
  for (; POINTER_TYPE_P(parameter) && POINTER_TYPE_P(operand); operand = TREE_TYPE(operand))
    parameter = TREE_TYPE(parameter);
  return TYPE_MAIN_VARIANT(operand) == TYPE_MAIN_VARIANT(parameter);
}

/* A word may be passed as a pointer, and an enum as an int. */
bool fits(tree parameter, tree operand) {
  auto is_word = [](tree type) { return POINTER_TYPE_P(type) || INTEGRAL_TYPE_P(type); };
  if (!is_word(operand) || !is_word(parameter))
    return is_same_type(parameter, operand);
  return (INTEGRAL_TYPE_P(operand) && INTEGRAL_TYPE_P(parameter)) ||
         TYPE_PRECISION(operand) == TYPE_PRECISION(parameter);
}

bool is_fit_observer(const gcall *call, tree observer, bool takes_result) {
  std::vector<tree> types, parameters = parameter_types(observer);
  bool is_for_any = !observed_by(observer).headers.empty();
  if (takes_result)
    types.push_back(gimple_call_return_type(call));
  tree declared = is_for_any ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    types.push_back(declared ? TREE_VALUE(declared) : TREE_TYPE(gimple_call_arg(call, i)));
    declared = declared ? TREE_CHAIN(declared) : NULL_TREE;
  }
  if (parameters.size() <= types.size() &&
      std::equal(parameters.begin(), parameters.end(), types.begin(),
                 is_for_any ? is_same_type : fits))
    return true;
  /* A configure probe says `char malloc(void); malloc();`, and is never meant to run. */
  bool is_probe = !gimple_call_num_args(call) && (!prototype_p(gimple_call_fntype(call)) ||
                                                  gimple_call_return_type(call) == char_type_node);
  if (!is_for_any && !is_probe) {
    auto_diagnostic_group group;
    error_at(user_location(statement_location(call)),
             "g1wb: the description does not fit this runtime: it expects other arguments of %qD",
             gimple_call_fndecl(call));
    inform(DECL_SOURCE_LOCATION(observer), "it has the type %qT here", TREE_TYPE(observer));
  }
  return false;
}

void add_observer(gcall *call, tree observer, barrier_side side, insertion *around) {
  bool takes_result = side == POST_WRITE && !VOID_TYPE_P(gimple_call_return_type(call));
  if ((side == POST_WRITE && gimple_call_noreturn_p(call)) ||
      !is_fit_observer(call, observer, takes_result))
    return;
  std::vector<tree> arguments;
  for (size_t i = 0, count = parameter_types(observer).size(); i < count; i++)
    arguments.push_back(takes_result && !i
                            ? around->result_of(call)
                            : around->snapshot(gimple_call_arg(call, i - takes_result)));
  tree code = build_converting_call(observer, arguments);
  if (side == PRE_WRITE)
    around->add_before(code);
  else
    around->add_after(code);
}

} // namespace

void add_observers(gimple_stmt_iterator position) {
  gcall *call = as_a<gcall *>(gsi_stmt(position));
  tree callee = gimple_call_fndecl(call);
  if (!callee || is_of_description(cfun->decl))
    return;
  std::unique_ptr<insertion> around;
  for (barrier_side side : {PRE_WRITE, POST_WRITE})
    for (tree observer : observers_of(callee, side)) {
      if (!around)
        around.reset(new insertion(call));
      add_observer(call, observer, side, around.get());
    }
  if (around)
    around->commit(position, &position);
}

bool drop_call_of_checker(gimple_stmt_iterator *position) {
  gcall *call = as_a<gcall *>(gsi_stmt(*position));
  tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
  if (options.description || !options.annotations || !callee ||
      !has_prefix(name_of(callee), "g1wb_check_") || DECL_INITIAL(callee))
    return false;
  gsi_replace(position,
              result ? gimple_build_assign(result, build_zero_cst(TREE_TYPE(result)))
                     : gimple_build_nop(),
              false);
  return true;
}

bool is_check_of_write(const gimple *statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee && (runtime::g1wb_check_before_write.is(callee) ||
                    runtime::g1wb_check_after_write.is(callee) ||
                    runtime::g1wb_check_word_written.is(callee));
}

bool is_call_of_observer(const gcall *call) {
  return is_observer(gimple_call_fndecl(call));
}

} // namespace g1wb
