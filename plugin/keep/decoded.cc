/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Passes each decoded pointer through an empty volatile asm, which GCC does not move. */
#include "keep/decoded.h"

#include "base/asm-builder.h"
#include "base/walks.h"
#include "keep/derivations.h"
#include "keep/setting.h"

namespace g1wb {

namespace {

/* How an integer was computed. Of several operands, the one that is latest in this list counts. */
enum encoding {
  CONSTANT,
  SCALED, /* `word >> 3 << 3`; or a small integer, as in `(value)(n << 1 | 1)` */
  PLAIN,  /* a load or a parameter, unchanged but for an offset or a tag */
  HIDDEN  /* `~word`, `word ^ key` */
};

bool hides(gimple *step) {
  const unsigned TAGS = 8;
  tree_code code = gimple_assign_rhs_code(step);
  tree key = code == BIT_XOR_EXPR ? gimple_assign_rhs2(step) : NULL_TREE;
  return code == BIT_NOT_EXPR || code == NEGATE_EXPR ||
         (key && !(tree_fits_uhwi_p(key) && tree_to_uhwi(key) < TAGS));
}

encoding encoding_of(tree word, std::set<tree> *seen) {
  const size_t MOST_STEPS = 16;
  if (TREE_CODE(word) != SSA_NAME || seen->size() > MOST_STEPS || !seen->insert(word).second)
    return CONSTANT;
  gimple *step = SSA_NAME_DEF_STMT(word);
  std::vector<tree> terms;
  if (gphi *phi = dyn_cast<gphi *>(step)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
      terms.push_back(gimple_phi_arg_def(phi, i));
  } else if (!is_arithmetic(step) || POINTER_TYPE_P(TREE_TYPE(word))) {
    return PLAIN;
  } else if (hides(step)) {
    return HIDDEN;
  } else if ((terms = terms_of(step)).empty()) {
    return SCALED;
  }
  /* In `word & ~mask` and `word + -n` the other term is the address. */
  encoding found = CONSTANT;
  bool is_choice = is_a<gphi *>(step), has_plain = false;
  for (tree term : terms) {
    encoding own = encoding_of(term, seen);
    has_plain |= own == PLAIN;
    found = std::max(found, own);
  }
  return has_plain && !is_choice ? PLAIN : found;
}

bool is_followed(tree pointer) {
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, pointer) {
    gimple *user = USE_STMT(use);
    if (is_gimple_assign(user) &&
        (gimple_assign_rhs_code(user) == POINTER_PLUS_EXPR ||
         indirection_of(gimple_assign_lhs(user)) || indirection_of(gimple_assign_rhs1(user))))
      return true;
  }
  return false;
}

bool decodes_pointer(gimple *statement) {
  tree word = copied_word(statement), pointer = word ? gimple_assign_lhs(statement) : NULL_TREE;
  if (!word || POINTER_TYPE_P(TREE_TYPE(word)) || !POINTER_TYPE_P(TREE_TYPE(pointer)) ||
      TREE_CODE(pointer) != SSA_NAME)
    return false;
  std::set<tree> seen;
  encoding found = encoding_of(word, &seen);
  return found == HIDDEN || (found == SCALED && is_followed(pointer));
}

} // namespace

unsigned fix_decoded_pointers(function *fun) {
  if (!optimize || keep_alive_setting(fun->decl) == KEEP_ALIVE_OFF)
    return 0;
  for (gimple *conversion : statements_in(fun))
    if (decodes_pointer(conversion)) {
      tree word = gimple_assign_rhs1(conversion), fixed = make_ssa_name(TREE_TYPE(word));
      gasm *code = build_asm({"", "=r", {"0"}, {}}, fixed, {word});
      gimple_asm_set_volatile(code, true);
      gimple_stmt_iterator position = gsi_for_stmt(conversion);
      gsi_insert_before(&position, code, GSI_SAME_STMT);
      gimple_assign_set_rhs1(conversion, fixed);
      update_stmt(conversion);
    }
  return 0;
}

} // namespace g1wb
