/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "barrier-builder.h"

#include "arguments.h"
#include "assembly.h"
#include "classify.h"
#include "hooks.h"
#include "marker.h"
#include "symbols.h"

namespace g1wb {

namespace {

/* A conservative collector may stop a thread between a copy and its hook. Until then the copied
   references are known to it only through their origin, so that must not die early. */
tree keep_reachable(tree pointer) {
  tree use = build5(ASM_EXPR, void_type_node, asm_string(""), NULL_TREE, asm_operand("r", pointer),
                    build_tree_list(NULL_TREE, asm_string("memory")), NULL_TREE);
  ASM_VOLATILE_P(use) = TREE_SIDE_EFFECTS(use) = 1;
  return use;
}

class barrier_builder {
public:
  barrier_builder(gimple *statement, const write &store, const site &where, insertion *around)
      : m_statement(statement), m_store(store), m_where(where), m_around(around),
        m_hooks(store, where.side, around) {}

  void build();

private:
  void add_for_slot(const slot &place);
  void add_for_range();
  void add_marker(marker_shape shape, const site &where, tree address, tree operand);
  void add_hook_call(const site &where, tree call);
  void add(tree code);
  tree read_slot(tree address) const;
  tree guard();

  bool is_misaligned() const {
    return m_store.misaligned || layout_of(m_store.type).packed;
  }

  gimple *m_statement;
  const write &m_store;
  const site &m_where;
  insertion *m_around;
  hook_calls m_hooks;
  tree m_address = NULL_TREE;
};

void barrier_builder::build() {
  if (options.barrier == BARRIER_HOOK && !m_hooks.wanted())
    return;
  if (!ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(m_store.address))))) {
    error("g1wb: a reference in a named address space cannot be given a barrier");
    return;
  }
  /* An asm statement may change the variables that the address is made of. */
  m_address = m_around->snapshot(fold_convert(ptr_type_node, m_store.address));
  std::vector<slot> slots = individual_slots(m_store, m_where.side);
  for (const slot &place : slots)
    add_for_slot(place);
  if (slots.empty())
    add_for_range();
  if (options.barrier == BARRIER_HOOK && options.tag != TAG_ANNOTATED && m_store.origin &&
      m_where.side == POST_WRITE)
    add(keep_reachable(m_around->snapshot(m_store.origin)));
}

void barrier_builder::add_for_slot(const slot &place) {
  site where = m_where;
  if (!place.path.empty() && where.slot[0] == '*')
    where.slot = "(" + where.slot + ")";
  where.slot += place.path;

  tree address = fold_build_pointer_plus_hwi(m_address, place.offset);
  tree value = where.side == POST_WRITE && m_store.value ? m_around->snapshot(m_store.value)
                                                         : read_slot(address);
  if (options.barrier == BARRIER_HOOK)
    add_hook_call(where, m_hooks.for_slot(place.type, address, value));
  else /* a pre-write marker reads the old value itself, and only while marking */
    add_marker(ONE_SLOT, where, address, where.side == POST_WRITE ? value : null_pointer_node);
}

void barrier_builder::add_for_range() {
  tree size = m_around->snapshot(m_store.size);
  if (options.barrier == BARRIER_HOOK)
    for (tree call : m_hooks.for_range(m_address, size))
      add_hook_call(m_where, call);
  else
    add_marker(is_misaligned()             ? PACKED_RANGE
               : VOID_TYPE_P(m_store.type) ? UNTYPED_RANGE
                                           : ALIGNED_RANGE,
               m_where, m_address, size);
}

void barrier_builder::add_marker(marker_shape shape, const site &where, tree address,
                                 tree operand) {
  marker_settings settings = current_settings(where.side, shape);
  settings.misaligned = is_misaligned();
  /* heap-check=off is a promise about slots that are reached through pointers. */
  settings.heap_check |= DECL_P(get_base_address(m_store.lvalue));
  add(build_marker(settings, address, operand, open_site(m_statement, where)));
}

void barrier_builder::add_hook_call(const site &where, tree call) {
  if (!call)
    return;
  add(call);
  report(m_statement, where, INSERTED_HOOK);
}

void barrier_builder::add(tree code) {
  if (m_where.side == PRE_WRITE)
    m_around->add_before(code);
  else
    m_around->add_after(code, guard());
}

tree barrier_builder::read_slot(tree address) const {
  if (is_misaligned())
    return raw_memory(build_aligned_type(ptr_type_node, BITS_PER_UNIT), address);
  return m_store.atomic ? atomic_word_load(address) : raw_memory(ptr_type_node, address);
}

/* Whether a compare-and-swap made this write. */
tree barrier_builder::guard() {
  if (!m_store.outcome)
    return NULL_TREE;
  gcall *call = as_a<gcall *>(m_statement);
  if (!gimple_call_lhs(call))
    gimple_call_set_lhs(call, m_around->temporary(gimple_call_return_type(call)));
  tree result = gimple_call_lhs(call);
  return build2(m_store.comparison, boolean_type_node, result,
                fold_convert(TREE_TYPE(result), m_around->snapshot(m_store.outcome)));
}

} // namespace

void add_barrier(gimple *statement, const write &store, const site &where, insertion *around) {
  barrier_builder(statement, store, where, around).build();
}

} // namespace g1wb
