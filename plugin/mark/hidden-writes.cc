/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Describes each hidden write as an untyped `write`. */
#include "mark/hidden-writes.h"

#include "base/arguments.h"
#include "base/pointer-steps.h"
#include "front/views.h"
#include "types/foreign-calls.h"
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

bool may_be_in_heap(tree lvalue) {
  return REFERENCE_CLASS_P(lvalue) && !DECL_P(get_base_address(lvalue)) &&
         ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(get_base_address(lvalue))));
}

bool looks_for_hidden_writes() {
  return viewing_slots::current() != ALL_WORDS && !chosen_barrier().takes_description();
}

/* The type with slots that a store to LVALUE may destroy, or null. */
tree type_under(tree lvalue, const source_view &source) {
  tree whole = whole_of(lvalue);
  bool was_cast = false;
  bool is_element = TREE_CODE(whole) == MEM_REF && source.is_indexed(TREE_OPERAND(whole, 0));
  tree before = overwritten_type(lvalue, is_element, &was_cast);
  return was_cast || chosen_barrier().takes_any_bytes() ? before : NULL_TREE;
}

write overwrite(tree lvalue, tree before) {
  write found = untyped_write(addressable_part(lvalue));
  found.no_pointer = true;
  if (!chosen_barrier().takes_any_bytes())
    found.slots.type = before;
  return found;
}

/* The same for a write through POINTER, which may have been set to `&number->value`. *MEMBER gets
   that. */
tree type_under_pointer(tree pointer, const source_view &source, tree *member) {
  for (tree lvalue : source.possible_pointees(pointer))
    if (handled_component_p(lvalue) && may_be_in_heap(lvalue) &&
        !holds_references(TREE_TYPE(lvalue)))
      if (tree before = type_under(*member = lvalue, source))
        return before;
  return NULL_TREE;
}

void add_overwrite(tree lvalue, const source_view &source, std::vector<write> *writes) {
  tree before = type_under(lvalue, source), member;
  if (!before && TREE_CODE(lvalue) == MEM_REF)
    before = type_under_pointer(TREE_OPERAND(lvalue, 0), source, &member);
  if (before)
    writes->push_back(overwrite(lvalue, before));
}

/* Under tag=bytes: no program keeps part of an address in a bool, an enum or a small bit-field. */
bool may_hold_piece(tree type) {
  return TREE_CODE(type) != BOOLEAN_TYPE && TREE_CODE(type) != ENUMERAL_TYPE &&
         !POINTER_TYPE_P(type) && !(INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < BITS_PER_UNIT);
}

void add_piece(tree lvalue, tree value, const source_view &source, std::vector<write> *writes) {
  write found = untyped_write(addressable_part(lvalue));
  found.no_pointer =
      !may_hold_piece(TREE_TYPE(lvalue)) || (value && !source.may_bring_address(value, lvalue));
  if (value && !is_gimple_reg_type(TREE_TYPE(lvalue)) && (REFERENCE_CLASS_P(value) || VAR_P(value)))
    found.origin = build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(value)), value);
  writes->push_back(found);
}

bool may_write_through(gcall *call, unsigned index) {
  tree callee = gimple_call_fndecl(call);
  tree declared = chain_index(index, TYPE_ARG_TYPES(gimple_call_fntype(call)));
  tree type = declared ? TREE_VALUE(declared) : TREE_TYPE(gimple_call_arg(call, index));
  return POINTER_TYPE_P(type) && !TYPE_READONLY(TREE_TYPE(type)) &&
         !(callee && use_of_addresses(callee) == NEVER_WRITES) &&
         (declared || !prints_its_arguments(gimple_call_fntype(call)));
}

} // namespace

void add_hidden_write(tree lvalue, tree value, const source_view &source,
                      std::vector<write> *writes) {
  if (!may_be_in_heap(lvalue) || int_size_in_bytes(TREE_TYPE(addressable_part(lvalue))) <= 0 ||
      !looks_for_hidden_writes())
    return;
  bool is_one_slot = is_slot_type(TREE_TYPE(lvalue)) && addressable_part(lvalue) == lvalue;
  bool has_post_barrier = !writes->empty() && !writes->front().no_pointer;
  bool has_pre_barrier = !writes->empty() && (is_one_slot || writes->front().in_union);
  if (references_come_in_pieces() && !has_post_barrier && !is_one_slot)
    add_piece(lvalue, value, source, writes);
  else if (!has_pre_barrier && chosen_barrier().has_pre_write_barrier())
    add_overwrite(lvalue, source, writes);
}

void add_hidden_writes_of_call(gcall *call, const source_view &source, std::vector<write> *writes) {
  if (!looks_for_hidden_writes() || !chosen_barrier().has_pre_write_barrier() ||
      gimple_call_internal_p(call))
    return;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree pointer = gimple_call_arg(call, i), member;
    auto is_covered = [&](const write &other) { return other.address == pointer; };
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !may_write_through(call, i) ||
        std::any_of(writes->begin(), writes->end(), is_covered))
      continue;
    tree before = type_under_pointer(pointer, source, &member);
    if (!before)
      continue;
    write found = overwrite(member, before);
    found.address = pointer;
    /* In `strcpy(string->text, from)` the text may reach any slot of the old type. */
    HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(found.lvalue));
    if (bytes <= 1 || TREE_CODE(TREE_TYPE(member)) == ARRAY_TYPE || TREE_CODE(member) == ARRAY_REF)
      bytes = chosen_barrier().takes_any_bytes() ? MAX(bytes, int_size_in_bytes(before)) : bytes;
    found.size = size_int(bytes > 0 ? bytes : word_size());
    writes->push_back(found);
  }
}

} // namespace g1wb
