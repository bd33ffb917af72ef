/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=hook: the program's own functions are the barrier. This file chooses between slot
   hooks and range hooks, and hook-sets.cc adds the markers that stand for their calls. */
#include "base/arguments.h"
#include "base/asm-builder.h"
#include "kinds/hook-sets.h"
#include "report/report.h"
#include "types/hook-table.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* A slot hook may follow the value that it is given, so it gets only words that are surely
   references. A union's word may be another member, and what an untyped copy overwrites may be
   anything. */
std::vector<written_slot> slots_for_slot_hook(const barrier_builder &builder) {
  const write &store = builder.store;
  if (layout_of(store.slots.type).in_union ||
      ((store.in_union || store.untyped) && builder.side == PRE_WRITE))
    return {};
  return certain_slots(store, builder.source);
}

/* A set with no range hook can still take a short copy, as a copy to an array. That is certain for
   memcpy(slots, from, 2 * sizeof(ref)). In memcpy(node, from, 2 * sizeof *node) it is a guess,
   since `node` may be the start of a larger struct. */
std::vector<written_slot> slots_for_want_of_range_hook(const barrier_builder &builder) {
  const write &store = builder.store;
  tree element = store.slots.stated;
  if (!element || store.untyped || store.in_union || layout_of(element).in_union)
    return {};
  std::vector<written_slot> slots = slots_as_array(store, builder.source);
  bool is_certain = tree_int_cst_equal(store.size, TYPE_SIZE_UNIT(element)) ||
                    (store.slots.where == ELEMENTS && is_slot_type(element));
  auto_diagnostic_group group;
  if (!slots.empty() && !is_certain &&
      warning_at(user_location(input_location), 0,
                 "g1wb: this copy runs past a %qT, and is taken for a copy of an array of them",
                 element))
    inform(user_location(input_location), "declare a range hook, which needs no such guess");
  return slots;
}

/* `asm volatile("" : : "r"(pointer) : "memory")`. A conservative collector may stop a thread
   between a copy and its hook. Until the hook has run, it can find the copied references only
   through their origin, so GCC must keep the pointer to that alive. */
tree keep_reachable(tree pointer) {
  tree use = build5(ASM_EXPR, void_type_node, asm_string(""), NULL_TREE, asm_operand("r", pointer),
                    build_tree_list(NULL_TREE, asm_string("memory")), NULL_TREE);
  ASM_VOLATILE_P(use) = TREE_SIDE_EFFECTS(use) = 1;
  return use;
}

/* Writes that need no hook. A card barrier on them is too cheap to be worth removing. */
reason reason_for_no_hook(const barrier_builder &builder) {
  const write &store = builder.store;
  if (builder.side == PRE_WRITE || is_gimple_call(store.where.statement))
    return NEEDS_BARRIER;
  if (store.in_union && !holds_references(TREE_TYPE(store.lvalue)) && slots_need_annotation() &&
      !options.plain_members)
    return REMOVED_PLAIN_MEMBER;
  if (store.value && is_buffer_slot(store.slots.type) &&
      builder.source.is_offset_of_old_value(store.value, store.where.statement))
    return REMOVED_SAME_BUFFER;
  return NEEDS_BARRIER;
}

class hook_kind : public barrier_kind {
public:
  hook_kind() : barrier_kind("hook") {}

  void add_barrier(barrier_builder *builder) const override {
    const write &store = builder->store;
    if (reason why = reason_for_no_hook(*builder))
      return report(store.where, builder->side, why);
    if (store.is_kept && takes_exposures() && builder->side == POST_WRITE)
      return report(store.where, builder->side, INSERTED_HOOK); /* `exposed` has covered it */
    if (store.is_move && builder->side == POST_WRITE)
      builder->add_before(
          build_notice(ROLE_BEFORE_MOVE, builder->address(), builder->snapshot(store.size)));
    std::vector<written_slot> slots = slots_for_slot_hook(*builder);
    if (slots.empty() && !has_range_hooks(store, builder->side))
      slots = slots_for_want_of_range_hook(*builder);
    for (const written_slot &slot : slots)
      add_slot_hook(builder, slot);
    if (slots.empty())
      add_range_hooks(builder);
    add_hooks_of_other_members(builder);
    if (!slots_need_annotation() && store.origin && builder->side == POST_WRITE)
      builder->add(keep_reachable(builder->snapshot(store.origin)));
  }

  bool covers(const write &store, barrier_side side) const override {
    return needs_hooks(store, side);
  }
  bool has_pre_write_barrier() const override {
    return some_set_has_hook(ROLE_BEFORE) || some_set_has_hook(ROLE_BEFORE_RANGE);
  }

  /* A hook may dereference each word that it is given, unless `tag=` makes plain pointers slots. */
  bool takes_any_bytes() const override {
    return !slots_need_annotation();
  }
  tree exposure(tree begin, tree size, tree) const override {
    return build_notice(ROLE_EXPOSED, begin, size);
  }
  tree exposure_of_roots(tree begin, tree size) const override {
    return build_notice(ROLE_EXPOSED, begin, size);
  }
  bool takes_exposures() const override {
    return find_hook("default", ROLE_EXPOSED);
  }
  bool spares_young_objects() const override {
    return options.elide;
  }
  bool calls_hooks() const override {
    return true;
  }
};

const hook_kind the_hook_kind;

} // namespace

} // namespace g1wb
