/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts an asm statement's text, operands and clobbers into the lists that GCC wants. */
#include "base/asm-builder.h"

namespace g1wb {

tree asm_string(const char *text) {
  return build_string(strlen(text) + 1, text);
}

tree asm_operand(const char *constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, asm_string(constraint)), value);
}

gasm *build_asm(const asm_recipe &recipe, tree output, const std::vector<tree> &inputs) {
  vec<tree, va_gc> *input_list = NULL, *output_list = NULL, *clobber_list = NULL;
  if (output)
    vec_safe_push(output_list, asm_operand(recipe.output, output));
  for (size_t i = 0; i < inputs.size(); i++)
    vec_safe_push(input_list, asm_operand(recipe.inputs[i], inputs[i]));
  for (const char *clobber : recipe.clobbers)
    if (clobber)
      vec_safe_push(clobber_list, build_tree_list(NULL_TREE, asm_string(clobber)));
  gasm *statement = gimple_build_asm_vec(recipe.text, input_list, output_list, clobber_list, NULL);
  if (output && TREE_CODE(output) == SSA_NAME)
    SSA_NAME_DEF_STMT(output) = statement;
  return statement;
}

} // namespace g1wb
