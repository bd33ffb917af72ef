/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the definitions of an address back through offsets and copies. */
#include "optimize/addresses.h"

#include "base/pointer-steps.h"

namespace g1wb {

namespace {

gassign *assignment_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : NULL;
}

/* Whether new code may use the SSA name VALUE. It may not if the name lives across an abnormal
   edge, as from a longjmp, since GCC cannot lengthen the life of such a name. */
bool is_free_name(tree value) {
  return value && TREE_CODE(value) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value);
}

bool is_scale(tree factor) {
  return tree_fits_uhwi_p(factor) && tree_to_uhwi(factor) <= 8 && integer_pow2p(factor);
}

/* How many steps are followed from an address back to its object. */
const int LONGEST_DERIVATION = 16;

/* The pointer or declaration that ADDRESS is made from in one step, or null. */
tree derived_from(tree address) {
  if (TREE_CODE(address) == SSA_NAME)
    return pointer_source(SSA_NAME_DEF_STMT(address));
  if (TREE_CODE(address) != ADDR_EXPR)
    return NULL_TREE;
  tree base = get_base_address(TREE_OPERAND(address, 0));
  return base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : base;
}

} // namespace

split_address split(tree address) {
  HOST_WIDE_INT offset = 0;
  for (;;) {
    gassign *step = assignment_of(address);
    tree_code code = step ? gimple_assign_rhs_code(step) : TREE_CODE(address);
    tree source = step ? gimple_assign_rhs1(step) : address;
    poly_int64 member;
    tree object = code == ADDR_EXPR
                      ? get_addr_base_and_unit_offset(TREE_OPERAND(source, 0), &member)
                      : NULL_TREE;
    HOST_WIDE_INT more;
    if (object && member.is_constant(&more)) {
      if (TREE_CODE(object) != MEM_REF)
        return {object, offset + more};
      offset += more + int_cst_value(TREE_OPERAND(object, 1));
      address = TREE_OPERAND(object, 0);
    } else if (step && code == POINTER_PLUS_EXPR &&
               TREE_CODE(gimple_assign_rhs2(step)) == INTEGER_CST) {
      offset += int_cst_value(gimple_assign_rhs2(step));
      address = source;
    } else if (step && code == SSA_NAME) {
      address = source;
    } else {
      return {address, offset};
    }
  }
}

tree object_of(tree address) {
  for (int i = 0; i < LONGEST_DERIVATION && derived_from(address); i++)
    address = derived_from(address);
  return address;
}

bool covers_every_word(const std::set<HOST_WIDE_INT> &offsets, HOST_WIDE_INT stride) {
  HOST_WIDE_INT next = *offsets.begin();
  for (HOST_WIDE_INT offset : offsets)
    if (std::exchange(next, next + word_size()) != offset)
      return false;
  return next - *offsets.begin() == abs_hwi(stride);
}

std::vector<tree> addressing_operands(tree address) {
  split_address parts = split(address);
  if (!is_free_name(parts.base) || parts.offset != (int32_t)parts.offset)
    return {};
  tree offset = ssize_int(parts.offset);

  gassign *sum = assignment_of(parts.base);
  if (sum && gimple_assign_rhs_code(sum) == POINTER_PLUS_EXPR &&
      is_free_name(gimple_assign_rhs1(sum))) {
    gassign *product = assignment_of(gimple_assign_rhs2(sum));
    if (product && gimple_assign_rhs_code(product) == MULT_EXPR &&
        is_free_name(gimple_assign_rhs1(product)) && is_scale(gimple_assign_rhs2(product)) &&
        gimple_bb(sum) == gimple_bb(product))
      return {gimple_assign_rhs1(sum), offset, gimple_assign_rhs1(product),
              gimple_assign_rhs2(product)};
  }
  if (!parts.offset)
    return {};
  return {parts.base, offset};
}

} // namespace g1wb
