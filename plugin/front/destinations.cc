/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Weighs the types of a copy's destination and source, and records the result. */
#include "front/destinations.h"

#include "base/arguments.h"
#include "base/pointer-steps.h"
#include "base/walks.h"
#include "front/copy-calls.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* An attribute of the temporary. It holds an index into `records`, and also the record's two types,
   so that GCC's garbage collector keeps them. */
const char DESTINATION[] = "g1wb destination";

std::vector<destination> records;

const destination &record_of(tree attribute) {
  return records[tree_to_uhwi(TREE_VALUE(TREE_VALUE(attribute)))];
}

bool is_string_literal(tree pointer) {
  STRIP_NOPS(pointer);
  return TREE_CODE(pointer) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(pointer, 0)) == STRING_CST;
}

bool same_elements(const pointee &left, const pointee &right) {
  return left.stated && right.stated &&
         TYPE_MAIN_VARIANT(left.stated) == TYPE_MAIN_VARIANT(right.stated);
}

/* The size of memcpy(node + 1, refs, sizeof *node) suggests that it writes one node. But the source
   is no node, so its references need not land on a node's slots. Such a copy loses WITHIN, and with
   that its barrier for each slot. So does a copy to `node + 1` from a source of unknown type. */
pointee weigh_against_source(pointee target, const pointee &source) {
  bool is_contradicted = source.type ? !same_elements(target, source) : target.may_be_payload;
  if (target.where == WITHIN && is_contradicted && target.type == target.stated &&
      !is_slot_type(target.type))
    target.where = ELEMENTS;
  return target;
}

/* Whether the source's type says what is copied. In memcpy(buffer, string + 1, length) it does not:
   that is the text behind a header. In memcpy(buffer, pairs + 1, n * sizeof *pairs) it does. */
bool describes_its_bytes(const pointee &source, tree size) {
  if (!source.may_be_payload)
    return source.type;
  tree stride = TYPE_SIZE_UNIT(source.type);
  return source.where != NEAR && stride && !integer_zerop(stride) &&
         multiple_of_p(sizetype, size, stride);
}

destination untyped_destination(const pointee &source) {
  destination found = {};
  found.untyped = true;
  found.opted_out = !options.untyped_copies;
  if (chosen_barrier().takes_any_bytes())
    found.slots.type = void_type_node;
  else
    found.slots = source;
  found.is_uncovered = found.opted_out || !found.slots.type;
  return found;
}

/* The gimplifier turns the assignment of an object of variable size into memcpy or memset. */
void record_in_assignment(tree assignment) {
  tree &target = TREE_OPERAND(assignment, 0);
  tree type = TREE_TYPE(target);
  if (!AGGREGATE_TYPE_P(type) || int_size_in_bytes(type) >= 0 || DECL_P(target) ||
      TREE_CODE(TREE_OPERAND(assignment, 1)) == CALL_EXPR)
    return;
  destination found = {};
  if (holds_references(type))
    found.slots = {type, WITHIN, 0, type, false};
  else if (references_come_in_pieces())
    found = untyped_destination({});
  tree address = build1(ADDR_EXPR, build_pointer_type(type), target);
  record_destination(&address, found);
  target = build1(INDIRECT_REF, type, address);
  TREE_SIDE_EFFECTS(target) = 1;
}

void record_in_expression(tree node) {
  if (TREE_CODE(node) == MODIFY_EXPR)
    record_in_assignment(node);
  library_call call = {};
  for (tree *argument : destination_arguments(node, &call)) {
    destination found = examine_destination(*argument, call);
    if (found.slots.type || !call.atomic)
      record_destination(argument, found);
  }
}

} // namespace

destination examine_destination(tree pointer, const library_call &call) {
  pointee source = call.origin ? find_references_at(call.origin, call.size) : pointee();
  pointee target = find_references_at(pointer, call.size);
  destination found = {};
  if (target.type) {
    found.slots = weigh_against_source(target, source);
    return found;
  }
  /* __atomic_store_n(long_pointer, ...) is a plain store of a long, and no untyped copy. */
  bool trusts_types = !references_come_in_pieces();
  if (call.atomic && trusts_types)
    return found;
  if (!describes_its_bytes(source, call.size))
    source = {};
  bool is_one_scalar = tree_fits_shwi_p(call.size) && tree_to_shwi(call.size) <= word_size();
  if (call.callee->effect == SORTS
          ? is_plain_array(pointer, call.element_size)
          : trusts_types && (!source.type || is_one_scalar) && is_plain_data(pointer, call.size))
    return found;

  found = untyped_destination(source);
  found.from_text = call.origin && is_string_literal(call.origin);
  if (is_based_on_unchecked(pointer)) {
    found.opted_out = true;
    found.is_uncovered = false;
  }
  return found;
}

void record_destination(tree *argument, const destination &found) {
  tree carrier = create_tmp_var_raw(TYPE_MAIN_VARIANT(TREE_TYPE(*argument)));
  tree types = build_tree_list(found.slots.type, found.slots.stated);
  DECL_ATTRIBUTES(carrier) = build_tree_list(get_identifier(DESTINATION),
                                             tree_cons(NULL_TREE, size_int(records.size()), types));
  records.push_back(found);
  *argument = build4(TARGET_EXPR, TREE_TYPE(carrier), carrier, *argument, NULL_TREE, NULL_TREE);
  TREE_SIDE_EFFECTS(*argument) = 1;
}

void record_destinations(tree function) {
  if (!is_library_wrapper(function))
    for_each_node(DECL_SAVED_TREE(function), record_in_expression);
}

destination take_destination(tree argument, const library_call &call) {
  tree attribute = VAR_P(argument) ? annotation(argument, DESTINATION) : NULL_TREE;
  if (!attribute)
    return call.atomic ? destination() : untyped_destination({});
  DECL_ATTRIBUTES(argument) = NULL_TREE; /* front-end types must not reach LTO's output */
  return record_of(attribute);
}

bool take_lent_address(tree argument, destination *found) {
  tree attribute = VAR_P(argument) ? annotation(argument, DESTINATION) : NULL_TREE;
  if (!attribute || !record_of(attribute).is_lent)
    return false;
  *found = take_destination(argument, {});
  return true;
}

} // namespace g1wb
