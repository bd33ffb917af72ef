/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds asm statements. */
#ifndef G1WB_BASE_ASM_BUILDER_H
#define G1WB_BASE_ASM_BUILDER_H

#include "base/asm-recipes.h"

namespace g1wb {

tree asm_string(const char *text);
tree asm_operand(const char *constraint, tree value);

/* The GIMPLE statement for RECIPE. OUTPUT may be null. */
gasm *build_asm(const asm_recipe &recipe, tree output, const std::vector<tree> &inputs);

} // namespace g1wb

#endif
