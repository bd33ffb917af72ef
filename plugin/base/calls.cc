/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a function's prototype, and converts the arguments of a call to it. */
#include "base/calls.h"

namespace g1wb {

std::vector<tree> parameter_types(tree function) {
  std::vector<tree> types;
  if (!stdarg_p(TREE_TYPE(function)))
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type && !VOID_TYPE_P(TREE_VALUE(type));
         type = TREE_CHAIN(type))
      types.push_back(TREE_VALUE(type));
  return types;
}

tree build_converting_call(tree function, std::vector<tree> arguments) {
  std::vector<tree> types = parameter_types(function);
  gcc_assert(types.size() == arguments.size());
  for (size_t i = 0; i < arguments.size(); i++)
    arguments[i] = fold_convert(types[i], arguments[i]);
  return build_call_expr_loc_array(input_location, function, arguments.size(), arguments.data());
}

} // namespace g1wb
