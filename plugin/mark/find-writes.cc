/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns assignments, asm outputs and library calls into writes, and gives each its site
   and owner. */
#include "mark/find-writes.h"

#include "front/destinations.h"
#include "mark/hidden-writes.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* For an LVALUE that is no slot but shares a union with one: whether it could carry a reference, or
   part of one. `u.bits = n` and `u.halves[0] = n` could; `u.real = 1.5` and `u.small_int = 3` could
   not. */
bool could_pun_reference(tree lvalue) {
  tree type = TREE_TYPE(lvalue);
  return AGGREGATE_TYPE_P(type) || VECTOR_TYPE_P(type) || can_be_reference(type) ||
         (INTEGRAL_TYPE_P(type) && (TREE_CODE(TREE_TYPE(TREE_OPERAND(lvalue, 0))) != UNION_TYPE ||
                                    int_size_in_bytes(type) > word_size()));
}

pointee one_object(tree type) {
  return {type, WITHIN, 0, type, false};
}

/* VALUE is what is assigned to LVALUE, or null if there is no such operand. */
void add_assignment(tree lvalue, tree value, std::vector<write> *writes) {
  tree size = NULL_TREE;
  if (TREE_CODE(lvalue) == WITH_SIZE_EXPR) {
    size = TREE_OPERAND(lvalue, 1);
    lvalue = TREE_OPERAND(lvalue, 0);
  }
  if (TREE_CODE(lvalue) == SSA_NAME || (DECL_P(lvalue) && !DECL_NAME(lvalue)))
    return;
  tree whole = addressable_part(lvalue);
  tree type = TREE_TYPE(whole);
  /* GCC writes `vector[1] = v` as a bit-field. It counts as a write of the whole vector. */
  if (whole != lvalue && VECTOR_TYPE_P(type) && holds_references(type))
    return add_assignment(whole, NULL_TREE, writes);
  bool has_slots = whole == lvalue && holds_references(type);
  tree around = overlapped_union(whole);
  if (!has_slots && !around)
    return;

  write found = {};
  found.lvalue = whole;
  found.address = build1(ADDR_EXPR, build_pointer_type(type), whole);
  found.size = size ? size : TYPE_SIZE_UNIT(type);
  found.slots = has_slots ? one_object(type) : pointee{around, NEAR, 0, NULL_TREE, false};
  found.in_union = around && !is_slot_type(type);
  found.misaligned =
      (has_slots || can_be_reference(type)) && get_object_alignment(whole) < POINTER_SIZE;
  found.no_pointer = (value && initializer_zerop(value)) ||
                     (!has_slots && (whole != lvalue || !could_pun_reference(lvalue)));
  if (value && is_gimple_val(value) && can_be_reference(type))
    found.value = value;
  else if (value && (REFERENCE_CLASS_P(value) || DECL_P(value)) && !is_gimple_val(value) &&
           !(VAR_P(get_base_address(value)) && DECL_HARD_REGISTER(get_base_address(value))))
    found.origin = build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(value)), value);
  writes->push_back(found);
}

void add_library_call(gcall *call, const source_view &source, std::vector<write> *writes) {
  library_call match;
  if (!calls_library_writer(call, &match))
    return;

  const library_function &callee = *match.callee;
  for (int position : {callee.destination, callee.second}) {
    if (position == NO_ARGUMENT)
      continue;
    destination target = take_destination(gimple_call_arg(call, position), match);
    if (!target.slots.type)
      continue;
    bool is_main = position == callee.destination;
    write found = {};
    found.address = gimple_call_arg(call, position);
    found.lvalue = source.pointee(found.address);
    found.size = match.size;
    found.slots = target.slots;
    found.untyped = target.untyped;
    found.opted_out = target.opted_out;
    found.in_union = !is_slot_type(strip_array_types(target.slots.type)) && !target.untyped &&
                     overlapped_union(found.lvalue);
    found.misaligned = handled_component_p(found.lvalue) && target.slots.stated &&
                       !target.untyped && get_object_alignment(found.lvalue) < POINTER_SIZE;
    found.atomic = match.atomic && is_main;
    found.origin = match.origin;
    found.is_move = callee.effect == MOVES_BYTES || callee.effect == SORTS;
    found.callee = gimple_call_fndecl(call) ? NULL_TREE : gimple_call_fn(call);
    found.no_pointer = callee.effect == WRITES_NO_POINTER || target.from_text;
    if (is_main && callee.value != NO_ARGUMENT &&
        can_be_reference(TREE_TYPE(gimple_call_arg(call, callee.value)))) {
      found.value = gimple_call_arg(call, callee.value);
      found.no_pointer = integer_zerop(found.value);
    }
    /* `memset(to + i, from[i], 1)` copies a piece, and `atomic_fetch_add(&count, 1)` does not. */
    if (references_come_in_pieces() && !match.origin &&
        ((found.atomic && found.untyped) || callee.effect == WRITES_NO_POINTER) &&
        gimple_call_num_args(call) > 2)
      found.no_pointer = !source.may_bring_address(
          gimple_call_arg(call, callee.value == NO_ARGUMENT ? 1 : callee.value), found.lvalue);
    if (callee.effect == WRITES_IF_TRUE) {
      found.outcome = boolean_false_node;
      found.comparison = is_main ? NE_EXPR : EQ_EXPR;
    } else if (callee.effect == WRITES_IF_EQUAL) {
      found.outcome = gimple_call_arg(call, 1);
      found.comparison = EQ_EXPR;
    }
    writes->push_back(found);
  }
}

void add_lent_addresses(gcall *call, const source_view &source, std::vector<write> *writes) {
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    destination target;
    if (!take_lent_address(gimple_call_arg(call, i), &target))
      continue;
    write found = {};
    found.address = gimple_call_arg(call, i);
    found.lvalue = source.pointee(found.address);
    found.size = size_int(target.lent_bytes);
    found.slots = target.slots;
    found.untyped = target.untyped;
    found.in_union = !target.untyped && target.slots.where == NEAR;
    found.misaligned = !target.untyped && handled_component_p(found.lvalue) &&
                       get_object_alignment(found.lvalue) < POINTER_SIZE;
    found.no_pointer = target.from_text;
    found.is_lent = true;
    found.is_kept = target.is_kept;
    found.is_move = !target.is_kept;
    found.unsure_callee = target.may_have_barriers ? gimple_call_fn(call) : NULL_TREE;
    writes->push_back(found);
  }
}

/* In `union { long n; struct PACKED { char c; ref r; } s; } u`, the store `u.n = 0` destroys all
   but one byte of `r`. The pre-write barrier must log that slot, though it does not lie within the
   bytes that are written. So this adds a write of the whole union, which needs only
   that barrier. */
void add_packed_union(tree lvalue, std::vector<write> *writes) {
  tree outermost = NULL_TREE;
  while (handled_component_p(lvalue)) {
    lvalue = TREE_OPERAND(lvalue, 0);
    if (TREE_CODE(TREE_TYPE(lvalue)) == UNION_TYPE && layout_of(TREE_TYPE(lvalue)).packed)
      outermost = lvalue;
  }
  if (!outermost || int_size_in_bytes(TREE_TYPE(outermost)) < 0)
    return;
  tree type = TREE_TYPE(outermost);
  write found = {};
  found.lvalue = outermost;
  found.address = build1(ADDR_EXPR, build_pointer_type(type), outermost);
  found.size = TYPE_SIZE_UNIT(type);
  found.slots = {type, NEAR, 0, NULL_TREE, false};
  found.untyped = found.no_pointer = true;
  writes->push_back(found);
}

void add_output(tree lvalue, tree value, const source_view &source, std::vector<write> *writes) {
  std::vector<write> own;
  add_assignment(lvalue, value, &own);
  if (!own.empty())
    add_packed_union(own[0].lvalue, &own);
  add_hidden_write(lvalue, value, source, &own);
  writes->insert(writes->end(), own.begin(), own.end());
}

/* "n->next", "*pair" or "items[i]": the name of all that STORE writes. */
std::string name_in_source(const write &store, const source_view &source) {
  const pointee &place = store.slots;
  bool is_whole_array =
      place.where == WITHIN && TREE_CODE(place.type) == ARRAY_TYPE && !place.offset;
  tree type = place.stated && !store.untyped && !is_whole_array ? place.stated : place.type;
  return source.text(build2(MEM_REF, type, store.address, null_pointer_node));
}

void set_site_and_owner(write *store, gimple *statement, const source_view &source) {
  store->where = {statement, name_of(cfun->decl), name_in_source(*store, source)};
  store->owner = certain_owner(*store);
}

} // namespace

bool calls_library_writer(const gimple *statement, library_call *match) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
    return false;
  std::vector<tree> arguments;
  for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
    arguments.push_back(gimple_call_arg(statement, i));
  return match_library_call(gimple_call_fndecl(statement), gimple_call_fntype(statement), arguments,
                            match);
}

std::vector<write> writes_of(gimple *statement, const source_view &source) {
  std::vector<write> writes;
  if (gasm *assembly = dyn_cast<gasm *>(statement))
    for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
      add_output(TREE_VALUE(gimple_asm_output_op(assembly, i)), NULL_TREE, source, &writes);
  if (gcall *call = dyn_cast<gcall *>(statement)) {
    add_library_call(call, source, &writes);
    add_lent_addresses(call, source, &writes);
    if (!writes.empty())
      add_packed_union(writes[0].lvalue, &writes);
    add_hidden_writes_of_call(call, source, &writes);
  }
  if (gimple_get_lhs(statement) && !gimple_clobber_p(statement))
    add_output(gimple_get_lhs(statement),
               gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE,
               source, &writes);
  for (write &store : writes)
    set_site_and_owner(&store, statement, source);
  return writes;
}

bool writes_result_to_slots(gcall *call, const source_view &source) {
  std::vector<write> writes;
  tree result = gimple_call_lhs(call);
  if (!result || source.is_automatic(result))
    return false;
  add_hidden_write(result, NULL_TREE, source, &writes);
  return !writes.empty() || holds_references(TREE_TYPE(result));
}

std::vector<write> writes_of_omp_atomic(gomp_atomic_load *load, const source_view &source) {
  tree type = TREE_TYPE(gimple_omp_atomic_load_lhs(load));
  write found = {};
  found.address = gimple_omp_atomic_load_rhs(load);
  found.lvalue = source.pointee(found.address);
  found.untyped = !is_slot_type(type) && !is_slot_type(TREE_TYPE(found.lvalue));
  if (found.untyped && !references_come_in_pieces())
    return {};
  found.slots = found.untyped ? pointee{void_type_node, NEAR, 0, NULL_TREE, false}
                              : one_object(is_slot_type(type) ? type : TREE_TYPE(found.lvalue));
  found.size = TYPE_SIZE_UNIT(type);
  found.atomic = true;
  set_site_and_owner(&found, load, source);
  return {found};
}

tree certain_owner(const write &store) {
  if (tree object = enclosing_object(store.lvalue))
    return build_fold_addr_expr(object);
  /* memcpy(t, from, n) with a larger or unknown n may go on into the next object. */
  tree type = store.slots.type;
  bool is_one_object = store.slots.where != NEAR && store.slots.offset == 0 && !store.untyped &&
                       is_object_type(type) && TREE_CODE(store.size) == INTEGER_CST &&
                       tree_int_cst_le(store.size, TYPE_SIZE_UNIT(type));
  return is_one_object ? store.address : NULL_TREE;
}

} // namespace g1wb
