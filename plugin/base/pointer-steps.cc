/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The operations that leave a pointer in its object. */
#include "base/pointer-steps.h"

namespace g1wb {

namespace {

/* The last argument of the __builtin_assume_aligned that G1WB_UNCHECKED expands to. */
const int UNCHECKED_SIGN = 0x6731;

bool calls_assume_aligned(tree pointer) {
  tree callee = TREE_CODE(pointer) == CALL_EXPR ? get_callee_fndecl(pointer) : NULL_TREE;
  return callee && fndecl_built_in_p(callee, BUILT_IN_ASSUME_ALIGNED);
}

bool is_unchecked(tree pointer) {
  if (!calls_assume_aligned(pointer) || call_expr_nargs(pointer) != 3)
    return false;
  tree sign = CALL_EXPR_ARG(pointer, 2);
  return tree_fits_shwi_p(sign) && tree_to_shwi(sign) == UNCHECKED_SIGN;
}

} // namespace

bool is_based_on_unchecked(tree pointer) {
  std::vector<tree> sources = pointer_sources(pointer);
  return is_unchecked(pointer) || (sources.size() == 1 && is_based_on_unchecked(sources[0]));
}

std::vector<tree> pointer_sources(tree pointer) {
  switch (TREE_CODE(pointer)) {
  CASE_CONVERT:
  case VIEW_CONVERT_EXPR:
  case NON_LVALUE_EXPR:
  case SAVE_EXPR:
  case POINTER_PLUS_EXPR:
  case MINUS_EXPR:
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    return {TREE_OPERAND(pointer, 0)};
  case PLUS_EXPR:
    if (TREE_CODE(TREE_OPERAND(pointer, 1)) == INTEGER_CST)
      return {TREE_OPERAND(pointer, 0)};
    return {TREE_OPERAND(pointer, 0), TREE_OPERAND(pointer, 1)};
  case BIT_AND_EXPR: /* `p & ~7` only clears a tag, while `p & ~4095` is a page's header */
    if (TREE_CODE(TREE_OPERAND(pointer, 1)) == INTEGER_CST &&
        (~TREE_INT_CST_LOW(TREE_OPERAND(pointer, 1)) & 0xff0))
      return {};
    return {TREE_OPERAND(pointer, 0)};
  case COMPOUND_EXPR:
  case MODIFY_EXPR:
    return {TREE_OPERAND(pointer, 1)};
  case COND_EXPR:
    return {TREE_OPERAND(pointer, 1), TREE_OPERAND(pointer, 2)};
  default:
    if (calls_assume_aligned(pointer) && !is_unchecked(pointer))
      return {CALL_EXPR_ARG(pointer, 0)};
    return {};
  }
}

tree strip_casts(tree pointer) {
  while ((CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == NON_LVALUE_EXPR) &&
         POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(pointer, 0))))
    pointer = TREE_OPERAND(pointer, 0);
  return pointer;
}

tree pointer_source(const gimple *step) {
  if (!step || !is_gimple_assign(step))
    return NULL_TREE;
  tree source = gimple_assign_rhs1(step);
  tree_code code = gimple_assign_rhs_code(step);
  bool stays =
      CONVERT_EXPR_CODE_P(code)
          ? TYPE_PRECISION(TREE_TYPE(source)) == TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(step)))
          : code == POINTER_PLUS_EXPR || code == ADDR_EXPR ||
                (gimple_assign_single_p(step) && is_gimple_val(source));
  return stays ? source : NULL_TREE;
}

tree whole_of(tree lvalue) {
  while (handled_component_p(lvalue))
    lvalue = TREE_OPERAND(lvalue, 0);
  return lvalue;
}

byte_range place_in_whole(tree lvalue) {
  poly_int64 position, size, extent;
  bool reversed;
  get_ref_base_and_extent(lvalue, &position, &size, &extent, &reversed);
  HOST_WIDE_INT first = 0, bits = -1;
  bool is_bounded = position.is_constant(&first) && extent.is_constant(&bits) && bits >= 0;
  return {first / BITS_PER_UNIT,
          is_bounded ? CEIL(first % BITS_PER_UNIT + bits, BITS_PER_UNIT) : -1,
          known_eq(size, extent)};
}

} // namespace g1wb
