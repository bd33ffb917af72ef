/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks a hook's signature, finds the owner if the hook takes one, and adds the call. */
#include "kinds/hook-calls.h"

#include "base/calls.h"
#include "report/report.h"
#include "types/hook-table.h"
#include "types/slots.h"

namespace g1wb {

namespace {

hook_role slot_role(barrier_side side) {
  return side == PRE_WRITE ? ROLE_BEFORE : ROLE_AFTER;
}

hook_role range_role(barrier_side side) {
  return side == PRE_WRITE ? ROLE_BEFORE_RANGE : ROLE_AFTER_RANGE;
}

bool has_hook_on(const std::string &set, barrier_side side) {
  return find_hook(set, slot_role(side)) || find_hook(set, range_role(side));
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

/* A hook that is missing or unfit is an error if the destination's own type has slots of its SET.
   It is a warning if the write only may touch one. Returns whether anything was shown. */
bool complain(const write &store, const std::string &set, const char *message, ...) {
  tree stated = store.slots.stated;
  bool is_certain = !store.untyped && !store.callee && (!stated || sets_in(stated).count(set));
  va_list arguments;
  va_start(arguments, message);
  bool shown = diagnose(is_certain, user_location(statement_location(store.where.statement)),
                        message, &arguments);
  va_end(arguments);
  return shown;
}

/* The hooks of one set, for one side of one write. */
class set_hooks {
public:
  set_hooks(barrier_builder *builder, const std::string &set, const site &where)
      : m_builder(builder), m_store(builder->store), m_set(set), m_where(where) {}

  void add_for_slot(tree address, tree value);
  void add_for_range(tree address, tree size);

private:
  void add_call(tree hook, bool is_range, tree address, tree operand);
  tree owner_for(tree hook, tree address);
  void complain_of_signature(tree hook, const char *expected) const;

  barrier_builder *m_builder;
  const write &m_store;
  const std::string m_set;
  const site &m_where;
};

void set_hooks::add_for_slot(tree address, tree value) {
  if (tree hook = find_hook(m_set, slot_role(m_builder->side)))
    add_call(hook, false, address, value);
  else
    add_for_range(address, size_int(word_size()));
}

void set_hooks::add_for_range(tree address, tree size) {
  hook_role role = range_role(m_builder->side);
  if (tree hook = find_hook(m_set, role)) {
    add_call(hook, true, address, size);
    return;
  }
  auto_diagnostic_group group;
  if (has_hook_on(m_set, m_builder->side) &&
      complain(m_store, m_set,
               "g1wb: this write needs the %qs hook of set %qs, which is not declared",
               HOOK_ROLE_NAMES[role], m_set.c_str()))
    inform(input_location, "it writes many slots, or words that may not be references");
}

void set_hooks::complain_of_signature(tree hook, const char *expected) const {
  auto_diagnostic_group group;
  if (complain(m_store, m_set, "g1wb: hook %qD, which this store needs, has the wrong signature",
               hook))
    inform(DECL_SOURCE_LOCATION(hook), "it should be %qs", expected);
}

void set_hooks::add_call(tree hook, bool is_range, tree address, tree operand) {
  std::vector<tree> types = parameter_types(hook);
  size_t count = types.size();
  if (count < 2 || count > 3 || !std::all_of(types.begin(), types.end(), can_be_reference) ||
      !POINTER_TYPE_P(types[count - 2]) || (is_range && POINTER_TYPE_P(types.back())) ||
      !VOID_TYPE_P(TREE_TYPE(TREE_TYPE(hook)))) {
    complain_of_signature(hook, is_range ? "void f([T *owner,] void *begin, size_t size)"
                                         : "void f([T *owner,] void *slot, void *value)");
    return;
  }
  std::vector<tree> arguments = {address, operand};
  if (count == 3)
    arguments.insert(arguments.begin(), owner_for(hook, address));
  if (!arguments[0])
    return;
  m_builder->add(build_converting_call(hook, arguments));
  report(m_where, m_builder->side, INSERTED_HOOK);
}

/* The write's own owner, or else a call of the set's `owner` hook. Null after a diagnostic. */
tree set_hooks::owner_for(tree hook, tree address) {
  if (m_store.owner)
    return m_builder->snapshot(m_store.owner);

  tree lookup = find_hook(m_set, ROLE_OWNER);
  if (!lookup) {
    auto_diagnostic_group group;
    if (complain(m_store, m_set,
                 "g1wb: hook %qD takes the owning object, which is not certain for this store",
                 hook))
      inform(input_location,
             "store through a pointer to a %<G1WB_OBJECT%>, declare a lookup with "
             "%<G1WB_HOOK(%s, owner)%>, or use %<G1WB_RAW_STORE%> and call the hook yourself",
             m_set.c_str());
    return NULL_TREE;
  }
  std::vector<tree> types = parameter_types(lookup);
  if (types.size() != 1 || !POINTER_TYPE_P(types[0]) ||
      !can_be_reference(TREE_TYPE(TREE_TYPE(lookup)))) {
    complain_of_signature(lookup, "T *f(void *slot)");
    return NULL_TREE;
  }
  return build_converting_call(lookup, {address});
}

} // namespace

bool has_hooks(const write &store, barrier_side side) {
  bool any = false;
  for (const std::string &set : sets_in(store.slots.type)) {
    any |= has_hook_on(set, side);
    auto_diagnostic_group group;
    if (side == POST_WRITE && !has_hook_on(set, PRE_WRITE) && !has_hook_on(set, POST_WRITE) &&
        complain(store, set, "g1wb: this store needs a hook of set %qs, and none is declared",
                 set.c_str()))
      inform(statement_location(store.where.statement),
             "declare a function with %<G1WB_HOOK(%s, after)%>", set.c_str());
  }
  return any;
}

bool has_range_hooks(const write &store, barrier_side side) {
  for (const std::string &set : sets_in(store.slots.type))
    if (has_hook_on(set, side) && !find_hook(set, range_role(side)))
      return false;
  return true;
}

void add_slot_hook(barrier_builder *builder, const written_slot &slot) {
  set_hooks(builder, hook_set_of(slot.type), slot.where)
      .add_for_slot(builder->address_of(slot), builder->value_of(slot));
}

void add_range_hooks(barrier_builder *builder) {
  const write &store = builder->store;
  tree size = builder->snapshot(store.size);
  for (const std::string &set : sets_in(store.slots.type))
    set_hooks(builder, set, store.where).add_for_range(builder->address(), size);
}

} // namespace g1wb
