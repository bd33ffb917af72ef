/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the operands of a write, and guards the code that a kind of barrier adds. */
#include "mark/barrier-builder.h"

#include "base/arguments.h"
#include "base/lvalues.h"
#include "mark/forbid.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* `function == memcpy || function == memmove || function == mempcpy` */
tree is_library_copy(tree function) {
  auto is = [&](built_in_function code) {
    return build2(EQ_EXPR, boolean_type_node, fold_convert(ptr_type_node, function),
                  fold_convert(ptr_type_node, build_fold_addr_expr(builtin_decl_explicit(code))));
  };
  tree test = build2(TRUTH_OR_EXPR, boolean_type_node, is(BUILT_IN_MEMCPY), is(BUILT_IN_MEMMOVE));
  /* A program with hooks need not have glibc. */
  return !chosen_barrier().calls_hooks()
             ? build2(TRUTH_OR_EXPR, boolean_type_node, test, is(BUILT_IN_MEMPCPY))
             : test;
}

} // namespace

barrier_builder::barrier_builder(const write &store, barrier_side side, const source_view &source,
                                 insertion *around)
    : store(store), side(side), source(source), m_around(around),
      m_address(around->snapshot(fold_convert(ptr_type_node, store.address))) {}

tree barrier_builder::address_of(const written_slot &slot) const {
  return fold_build_pointer_plus_hwi(m_address, slot.offset);
}

tree barrier_builder::value_of(const written_slot &slot) {
  if (side == POST_WRITE && store.value)
    return snapshot(store.value);
  tree address = address_of(slot);
  if (is_misaligned() || store.untyped)
    return raw_memory(build_aligned_type(ptr_type_node, BITS_PER_UNIT), address);
  return store.atomic ? atomic_word_load(address) : raw_memory(ptr_type_node, address);
}

bool barrier_builder::is_misaligned() const {
  const pointee &place = store.slots;
  /* memcpy(node, from, n) may go on past the node, into an object of any of the unit's types. */
  bool may_reach_other_types = place.where != WITHIN && is_gimple_call(store.where.statement) &&
                               !store.atomic && (place.where == NEAR || !is_slot_type(place.type));
  return store.misaligned || layout_of(place.type).packed ||
         (may_reach_other_types && unit_has_misaligned_slots());
}

void barrier_builder::add(tree code) {
  if (side == PRE_WRITE)
    m_around->add_before(guarded(code));
  else
    m_around->add_after(guarded(code), write_happened());
}

void barrier_builder::add_before(tree code) {
  if (code)
    m_around->add_before(guarded(code));
}

tree barrier_builder::guarded(tree code) {
  note_barrier_calls(code, store.untyped || store.callee);
  tree condition = store.callee ? is_library_copy(snapshot(store.callee))
                   : store.is_lent && !store.untyped
                       ? build2(NE_EXPR, boolean_type_node, m_address, null_pointer_node)
                       : NULL_TREE;
  return condition ? build3(COND_EXPR, void_type_node, condition, code, NULL_TREE) : code;
}

/* Whether a compare-and-swap made this write. Null for a write that always happens. */
tree barrier_builder::write_happened() {
  if (!store.outcome)
    return NULL_TREE;
  tree result = m_around->result_of(as_a<gcall *>(store.where.statement));
  return build2(store.comparison, boolean_type_node, result,
                fold_convert(TREE_TYPE(result), snapshot(store.outcome)));
}

} // namespace g1wb
