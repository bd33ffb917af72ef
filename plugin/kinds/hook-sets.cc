/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the plan and the marker for each set of a write. */
#include "kinds/hook-sets.h"

#include "mark/hook-marker.h"
#include "report/report.h"
#include "types/slots.h"

namespace g1wb {

namespace {

hook_role slot_role(barrier_side side) {
  return side == PRE_WRITE ? ROLE_BEFORE : ROLE_AFTER;
}

bool has_hook_on(const std::string &set, barrier_side side) {
  return find_hook(set, slot_role(side)) || find_hook(set, range_role(slot_role(side)));
}

/* A set with no hook at all gets a marker after the write, which leads to the diagnostic. */
bool needs_marker(const std::string &set, barrier_side side) {
  return has_hook_on(set, side) || (side == POST_WRITE && !has_hook_on(set, PRE_WRITE));
}

/* The hook sets of TYPE's slots. Bytes of unknown type belong to the default set. */
std::set<std::string> sets_in(tree type) {
  std::vector<tree> types;
  list_slot_types(VOID_TYPE_P(type) ? ptr_type_node : type, &types);
  std::set<std::string> names;
  for (tree slot_type : types)
    names.insert(hook_set_of(slot_type));
  return names;
}

hook_plan plan_for(const write &store, const std::string &set, hook_role role) {
  hook_plan plan = {};
  plan.set = set == BUFFER_SET ? "default" : set;
  plan.role = set == BUFFER_SET ? ROLE_BUFFER : role;
  plan.slots = choose_hooks(plan.set, plan.role);
  /* `*event = *other` may copy a slot that was never set. Outside objects, that may be anything. */
  if (!is_range_role(plan.role) && plan.role != ROLE_BUFFER &&
      TREE_CODE(store.size) == INTEGER_CST && compare_tree_int(store.size, word_size()) > 0)
    prefer_range_fallback(plan.set, plan.role, &plan.slots);
  tree stated = store.slots.stated;
  plan.is_certain =
      !store.untyped && !store.callee && !store.is_lent && (!stated || sets_in(stated).count(set));
  plan.untyped = store.untyped || store.callee;
  /* A pair of hooks may count references, and then each of the calls matters, in its order. */
  plan.may_be_overwritten = plan.role == ROLE_AFTER && !has_hook_on(set, PRE_WRITE);
  /* Under tag=all the collector is conservative, and may stop a thread inside the loop. */
  if (plan.may_be_overwritten && slots_need_annotation() && !store.misaligned)
    plan.loop_range = choose_hooks(set, ROLE_AFTER_RANGE);
  return plan;
}

void add_marker(barrier_builder *builder, const std::string &set, hook_role role, const site &where,
                tree address, tree operand) {
  const write &store = builder->store;
  if (!needs_marker(set, builder->side))
    return;
  hook_marker marker = {};
  marker.address = address;
  marker.operand = operand;
  marker.home = fold_convert(pointer_sized_int_node,
                             store.owner ? builder->snapshot(store.owner) : null_pointer_node);
  marker.homes = store.owner ? IN_OBJECT : IN_UNKNOWN;
  marker.state = integer_zero_node;
  marker.plan_number = add_hook_plan(plan_for(store, set, role));
  marker.site = open_site(where, builder->side, false);
  builder->add(build_hook_marker(marker));
}

/* In `union { ref one; ref *G1WB_OWNED many; }`, storing `many` overwrites another set's slot. */
std::set<std::string> other_sets_overwritten(const write &store, barrier_side side) {
  tree around = side == PRE_WRITE && !store.untyped ? overlapped_union(store.lvalue) : NULL_TREE;
  std::set<std::string> sets = around ? sets_in(around) : std::set<std::string>();
  for (const std::string &own : sets_in(store.slots.type))
    sets.erase(own);
  return sets;
}

} // namespace

bool needs_hooks(const write &store, barrier_side side) {
  std::set<std::string> sets = other_sets_overwritten(store, side), own = sets_in(store.slots.type);
  sets.insert(own.begin(), own.end());
  return std::any_of(sets.begin(), sets.end(),
                     [&](const std::string &set) { return needs_marker(set, side); });
}

bool has_range_hooks(const write &store, barrier_side side) {
  for (const std::string &set : sets_in(store.slots.type))
    if (has_hook_on(set, side) && !find_hook(set, range_role(slot_role(side))))
      return false;
  return true;
}

void add_slot_hook(barrier_builder *builder, const written_slot &slot) {
  add_marker(builder, hook_set_of(slot.type), slot_role(builder->side), slot.where,
             builder->address_of(slot), builder->value_of(slot));
}

void add_hooks_of_other_members(barrier_builder *builder) {
  const write &store = builder->store;
  for (const std::string &set : other_sets_overwritten(store, builder->side))
    add_marker(builder, set, ROLE_BEFORE_RANGE, store.where, builder->address(),
               builder->snapshot(store.size));
}

void add_range_hooks(barrier_builder *builder) {
  const write &store = builder->store;
  tree size = builder->snapshot(store.size);
  for (const std::string &set : sets_in(store.slots.type))
    add_marker(builder, set, range_role(slot_role(builder->side)), store.where, builder->address(),
               size);
}

} // namespace g1wb
