/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mark/barrier-builder.h"

#include "base/arguments.h"
#include "base/asm-builder.h"
#include "base/runtime-symbols.h"
#include "kinds/hook-calls.h"
#include "mark/classify.h"
#include "mark/forbid.h"
#include "mark/marker.h"
#include "types/annotations.h"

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

/* `function == memcpy || function == memmove` */
tree is_library_copy(tree function) {
  auto is = [&](built_in_function code) {
    return build2(EQ_EXPR, boolean_type_node, fold_convert(ptr_type_node, function),
                  fold_convert(ptr_type_node, build_fold_addr_expr(builtin_decl_explicit(code))));
  };
  return build2(TRUTH_OR_EXPR, boolean_type_node, is(BUILT_IN_MEMCPY), is(BUILT_IN_MEMMOVE));
}

/* The name of a slot at PATH from the object WHOLE: "(*p).next" for "*p" and ".next". */
std::string join_member(const std::string &whole, const std::string &path) {
  return (!path.empty() && whole[0] == '*' ? "(" + whole + ")" : whole) + path;
}

/* The same where FIRST is the first of several objects: "p[5].next" for "p[4]" and "[1].next". */
std::string join_element(const std::string &first, const std::string &path) {
  if (first[0] == '*')
    return join_member(first.substr(1), path);
  size_t open = first.find_last_not_of("0123456789", first.size() - 2);
  if (first.back() != ']' || open == std::string::npos || first[open] != '[')
    return "(&" + first + ")" + path;
  long index = atol(&first[open + 1]) + atol(&path[1]);
  return first.substr(0, open + 1) + std::to_string(index) + path.substr(path.find(']'));
}

class barrier_builder {
public:
  barrier_builder(gimple *statement, const write &store, barrier_side side,
                  const source_view &source, insertion *around)
      : m_statement(statement), m_store(store), m_source(source),
        m_where(site_of(store, side, source)), m_around(around), m_hooks(store, side, around) {}

  void build();

private:
  std::vector<slot> slots_for_want_of_range_hook();
  std::string name_slot(const slot &place, bool as_array) const;
  void add_for_slot(const slot &place, const std::string &name);
  void add_for_range();
  void add_marker(marker_shape shape, const site &where, tree address, tree operand);
  void add_hook_call(const site &where, tree call);
  void add(tree code);
  tree read_slot(tree address) const;
  tree guard();

  /* Past the object that is certainly there may lie any of the unit's types. */
  bool is_misaligned() const {
    const pointee &place = m_store.slots;
    return m_store.misaligned || layout_of(place.type).packed ||
           (place.where != WITHIN && is_gimple_call(m_statement) && !m_store.atomic &&
            (place.where == NEAR || !is_slot_type(place.type)) && unit_has_misaligned_slots());
  }

  gimple *m_statement;
  const write &m_store;
  const source_view &m_source;
  const site m_where;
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
  bool as_array = m_store.slots.where == ELEMENTS;
  if (slots.empty() && options.barrier == BARRIER_HOOK && !m_hooks.have_range_hooks()) {
    slots = slots_for_want_of_range_hook();
    as_array = true;
  }
  for (const slot &place : slots)
    add_for_slot(place, name_slot(place, as_array));
  if (slots.empty())
    add_for_range();
  if (options.barrier == BARRIER_HOOK && options.tag != TAG_ANNOTATED && m_store.origin &&
      m_where.side == POST_WRITE)
    add(keep_reachable(m_around->snapshot(m_store.origin)));
}

/* A set needs no range hook for a short copy to an array. But only a pointer to slots says that an
   array is there: a pointer to a struct may point at the start of a larger one. */
std::vector<slot> barrier_builder::slots_for_want_of_range_hook() {
  tree element = m_store.slots.stated;
  if (!element || m_store.untyped || m_store.in_union || layout_of(element).in_union)
    return {};
  std::vector<slot> slots = slots_as_array(m_store);
  bool is_certain = tree_int_cst_equal(m_store.size, TYPE_SIZE_UNIT(element)) ||
                    (m_store.slots.where == ELEMENTS && is_slot_type(element));
  auto_diagnostic_group group;
  if (!slots.empty() && !is_certain &&
      warning_at(user_location(input_location), 0,
                 "g1wb: this copy runs past a %qT, and is taken for a copy of an array of them",
                 element))
    inform(user_location(input_location), "declare a range hook, which needs no such guess");
  return slots;
}

std::string barrier_builder::name_slot(const slot &place, bool as_array) const {
  if (as_array && place.path[0] == '[') {
    bool names_array = TREE_CODE(TREE_TYPE(m_store.lvalue)) == ARRAY_TYPE &&
                       m_where.slot == m_source.text(m_store.lvalue);
    return names_array ? join_member(m_where.slot, place.path)
                       : join_element(m_where.slot, place.path);
  }
  /* If the write runs past a member, the path begins at the object around that. */
  tree type = m_store.slots.type;
  if (!as_array && m_store.slots.where == WITHIN && !m_store.untyped &&
      type != m_store.slots.stated)
    for (tree part = m_store.lvalue; handled_component_p(part);) {
      part = TREE_OPERAND(part, 0);
      if (TYPE_MAIN_VARIANT(TREE_TYPE(part)) == TYPE_MAIN_VARIANT(type))
        return join_member(m_source.text(part), place.path);
    }
  return join_member(m_where.slot, place.path);
}

void barrier_builder::add_for_slot(const slot &place, const std::string &name) {
  site where = m_where;
  where.slot = name;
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
    add_marker(is_misaligned()                   ? PACKED_RANGE
               : VOID_TYPE_P(m_store.slots.type) ? UNTYPED_RANGE
                                                 : ALIGNED_RANGE,
               m_where, m_address, size);
}

void barrier_builder::add_marker(marker_shape shape, const site &where, tree address,
                                 tree operand) {
  marker_settings settings = current_settings(where.side, shape);
  settings.misaligned = is_misaligned();
  settings.untyped = m_store.untyped;
  settings.only_heap_values =
      m_store.untyped && options.tag == TAG_ANNOTATED && options.region_filter;
  /* heap-check=off is a promise about slots that are reached through pointers. */
  settings.heap_check |= DECL_P(get_base_address(m_store.lvalue));
  add(build_marker(settings, address, operand, open_site(m_statement, where)));
}

void barrier_builder::add_hook_call(const site &where, tree call) {
  if (!call)
    return;
  add(call);
  note_hook_call(m_store.untyped || m_store.callee);
  report(m_statement, where, INSERTED_HOOK);
}

void barrier_builder::add(tree code) {
  if (m_store.callee)
    code = build3(COND_EXPR, void_type_node, is_library_copy(m_around->snapshot(m_store.callee)),
                  code, NULL_TREE);
  if (m_where.side == PRE_WRITE)
    m_around->add_before(code);
  else
    m_around->add_after(code, guard());
}

tree barrier_builder::read_slot(tree address) const {
  if (is_misaligned() || m_store.untyped)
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

site site_of(const write &store, barrier_side side, const source_view &source) {
  tree type = store.slots.stated && !store.untyped ? store.slots.stated : store.slots.type;
  if (store.slots.where == WITHIN && TREE_CODE(store.slots.type) == ARRAY_TYPE &&
      !store.slots.offset)
    type = store.slots.type;
  return {side, name_of(cfun->decl),
          source.text(build2(MEM_REF, type, store.address, null_pointer_node))};
}

void add_barrier(gimple *statement, const write &store, barrier_side side,
                 const source_view &source, insertion *around) {
  barrier_builder(statement, store, side, source, around).build();
}

} // namespace g1wb
