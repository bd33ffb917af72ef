/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes untyped writes of such assignments. */
#include "mark/hidden-writes.h"

#include "base/arguments.h"
#include "front/views.h"
#include "types/slots.h"

namespace g1wb {

namespace {

write untyped_write(tree lvalue) {
  write found = {};
  found.lvalue = lvalue;
  found.address = build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(lvalue)), lvalue);
  found.size = TYPE_SIZE_UNIT(TREE_TYPE(lvalue));
  found.slots = {void_type_node, NEAR, 0, NULL_TREE, false};
  found.untyped = true;
  return found;
}

void add_overwrite(tree lvalue, const source_view &source, std::vector<write> *writes) {
  tree whole = lvalue;
  while (handled_component_p(whole))
    whole = TREE_OPERAND(whole, 0);
  bool was_cast = false;
  bool is_element = TREE_CODE(whole) == MEM_REF && source.is_indexed(TREE_OPERAND(whole, 0));
  tree before = overwritten_type(lvalue, is_element, &was_cast);
  if (!before || (!was_cast && !chosen_barrier().takes_any_bytes()))
    return;
  write found = untyped_write(addressable_part(lvalue));
  found.no_pointer = true;
  if (!chosen_barrier().takes_any_bytes())
    found.slots.type = before;
  writes->push_back(found);
}

/* A flag or a `short count` is not where a program keeps a part of an address. */
bool may_hold_piece(tree lvalue) {
  tree type = TREE_TYPE(lvalue);
  if (TREE_CODE(type) == BOOLEAN_TYPE || TREE_CODE(type) == ENUMERAL_TYPE || POINTER_TYPE_P(type))
    return false;
  return TREE_CODE(lvalue) != COMPONENT_REF || !INTEGRAL_TYPE_P(type) ||
         TYPE_PRECISION(type) >= POINTER_SIZE / 2;
}

void add_piece(gassign *assignment, const source_view &source, std::vector<write> *writes) {
  tree lvalue = gimple_assign_lhs(assignment), value = gimple_assign_rhs1(assignment);
  write found = untyped_write(addressable_part(lvalue));
  found.no_pointer = !may_hold_piece(lvalue) || !source.may_be_copied_bits(value);
  if (!is_gimple_reg_type(TREE_TYPE(lvalue)) && (REFERENCE_CLASS_P(value) || VAR_P(value)))
    found.origin = build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(value)), value);
  writes->push_back(found);
}

} // namespace

void add_hidden_writes(gassign *assignment, const source_view &source, std::vector<write> *writes) {
  tree lvalue = gimple_assign_lhs(assignment);
  if (!REFERENCE_CLASS_P(lvalue) || DECL_P(get_base_address(lvalue)) ||
      int_size_in_bytes(TREE_TYPE(addressable_part(lvalue))) <= 0 ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(get_base_address(lvalue)))) ||
      viewing_slots::current() == ALL_WORDS || chosen_barrier().takes_description())
    return;
  bool is_one_slot = is_slot_type(TREE_TYPE(lvalue)) && addressable_part(lvalue) == lvalue;
  bool has_post_barrier = !writes->empty() && !writes->front().no_pointer;
  bool has_pre_barrier = !writes->empty() && (is_one_slot || writes->front().in_union);
  if (references_come_in_pieces() && !has_post_barrier && !is_one_slot)
    add_piece(assignment, source, writes);
  else if (!has_pre_barrier && chosen_barrier().has_pre_write_barrier())
    add_overwrite(lvalue, source, writes);
}

} // namespace g1wb
