/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "kinds/hook-calls.h"

#include "types/annotations.h"

namespace g1wb {

namespace {

/* The first two pairs are indexed by barrier_side. */
enum { SLOT_ROLES = 0, RANGE_ROLES = 2, OWNER_ROLE = 4 };
const char *const role_names[] = {"before", "after", "before_range", "after_range", "owner"};

typedef std::map<std::pair<std::string, std::string>, tree> hook_table;

/* The call graph holds the declarations, also those of a precompiled header. */
hook_table collect_hooks() {
  hook_table hooks;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    for (tree attribute = annotation(node->decl, ATTR_HOOK); attribute;
         attribute = lookup_attribute(ATTR_HOOK, TREE_CHAIN(attribute))) {
      const char *set = annotation_argument(attribute, 0);
      const char *role = annotation_argument(attribute, 1);
      tree known = hooks.emplace(std::make_pair(set, role), node->decl).first->second;
      if (known != node->decl)
        error_at(DECL_SOURCE_LOCATION(known), "g1wb: both %qD and %qD are the %qs hook of set %qs",
                 known, node->decl, role, set);
    }
  return hooks;
}

const hook_table &all_hooks() {
  static const hook_table hooks = collect_hooks();
  return hooks;
}

tree find_hook(const std::string &set, int role) {
  auto found = all_hooks().find({set, role_names[role]});
  return found == all_hooks().end() ? NULL_TREE : found->second;
}

bool has_hook_on(const std::string &set, int side) {
  return find_hook(set, SLOT_ROLES + side) || find_hook(set, RANGE_ROLES + side);
}

std::set<std::string> sets_in(tree type) {
  std::vector<tree> types;
  list_slot_types(VOID_TYPE_P(type) ? ptr_type_node : type, &types);
  std::set<std::string> names;
  for (tree slot_type : types)
    names.insert(hook_set_of(slot_type));
  return names;
}

/* Empty for a function with no prototype, or with `...`. */
std::vector<tree> parameter_types(tree function) {
  std::vector<tree> types;
  if (!stdarg_p(TREE_TYPE(function)))
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type && !VOID_TYPE_P(TREE_VALUE(type));
         type = TREE_CHAIN(type))
      types.push_back(TREE_VALUE(type));
  return types;
}

tree build_hook_call(tree hook, std::vector<tree> arguments) {
  std::vector<tree> types = parameter_types(hook);
  for (size_t i = 0; i < arguments.size(); i++)
    arguments[i] = fold_convert(types[i], arguments[i]);
  return build_call_expr_loc_array(input_location, hook, arguments.size(), arguments.data());
}

/* The address of the G1WB_OBJECT that STORE stays within, or null if that is not certain. */
tree certain_owner(const write &store) {
  tree object = NULL_TREE;
  for (tree part = store.lvalue; handled_component_p(part);) {
    part = TREE_OPERAND(part, 0);
    if (annotation(TYPE_MAIN_VARIANT(TREE_TYPE(part)), ATTR_OBJECT))
      object = part;
  }
  if (object)
    return build_fold_addr_expr(object);
  /* A pointer to an object may be one to the first of several. */
  tree type = store.slots.type;
  bool is_one_object = begins_an_object(store) && !store.untyped &&
                       annotation(TYPE_MAIN_VARIANT(type), ATTR_OBJECT) &&
                       TREE_CODE(store.size) == INTEGER_CST &&
                       tree_int_cst_le(store.size, TYPE_SIZE_UNIT(type));
  return is_one_object ? store.address : NULL_TREE;
}

} // namespace

bool check_hook_role(location_t location, const char *role) {
  for (const char *name : role_names)
    if (strcmp(name, role) == 0)
      return true;
  error_at(location,
           "g1wb: %qs is not a role; use %<before%>, %<after%>, %<before_range%>, "
           "%<after_range%> or %<owner%>",
           role);
  return false;
}

void note_hook(tree decl) {
  if (TREE_CODE(decl) == FUNCTION_DECL && annotation(decl, ATTR_HOOK))
    cgraph_node::get_create(decl);
}

bool has_hook_before_writes() {
  return std::any_of(all_hooks().begin(), all_hooks().end(),
                     [](const hook_table::value_type &hook) {
                       return has_prefix(hook.first.second.c_str(), role_names[PRE_WRITE]);
                     });
}

hook_calls::hook_calls(const write &store, barrier_side side, insertion *around)
    : m_store(store), m_side(side), m_around(around) {}

std::set<std::string> hook_calls::sets() const {
  return sets_in(m_store.slots.type);
}

/* A hook that is missing or unfit is an error if the destination's own type asks for it, and a
   warning if the write only may touch a slot of its set. Returns whether anything was shown. */
bool hook_calls::complain(const std::string &set, const char *message, ...) const {
  tree stated = m_store.slots.stated;
  bool is_certain = !m_store.untyped && !m_store.callee && (!stated || sets_in(stated).count(set));
  va_list arguments;
  va_start(arguments, message);
  bool shown = diagnose(is_certain, user_location(input_location), message, &arguments);
  va_end(arguments);
  return shown;
}

bool hook_calls::wanted() const {
  bool any = false;
  for (const std::string &set : sets()) {
    any |= has_hook_on(set, m_side);
    auto_diagnostic_group group;
    if (m_side == POST_WRITE && !has_hook_on(set, PRE_WRITE) && !has_hook_on(set, POST_WRITE) &&
        complain(set, "g1wb: this store needs a hook of set %qs, and none is declared",
                 set.c_str()))
      inform(input_location, "declare a function with %<G1WB_HOOK(%s, after)%>", set.c_str());
  }
  return any;
}

bool hook_calls::have_range_hooks() const {
  std::set<std::string> names = sets();
  return std::all_of(names.begin(), names.end(), [&](const std::string &set) {
    return find_hook(set, RANGE_ROLES + m_side) || !has_hook_on(set, m_side);
  });
}

tree hook_calls::for_slot(tree slot_type, tree address, tree value) {
  std::string set = hook_set_of(slot_type);
  if (tree hook = find_hook(set, SLOT_ROLES + m_side))
    return call(set, hook, false, address, value);
  return for_range_of_set(set, address, size_int(word_size()));
}

std::vector<tree> hook_calls::for_range(tree address, tree size) {
  std::vector<tree> calls;
  for (const std::string &set : sets())
    if (tree one = for_range_of_set(set, address, size))
      calls.push_back(one);
  return calls;
}

tree hook_calls::for_range_of_set(const std::string &set, tree address, tree size) {
  if (tree hook = find_hook(set, RANGE_ROLES + m_side))
    return call(set, hook, true, address, size);
  auto_diagnostic_group group;
  if (has_hook_on(set, m_side) &&
      complain(set, "g1wb: this write needs the %qs hook of set %qs, which is not declared",
               role_names[RANGE_ROLES + m_side], set.c_str()))
    inform(input_location, "it writes many slots, or words that may not be references");
  return NULL_TREE;
}

tree hook_calls::wrong_signature(const std::string &set, tree hook, const char *expected) const {
  auto_diagnostic_group group;
  if (complain(set, "g1wb: hook %qD, which this store needs, has the wrong signature", hook))
    inform(DECL_SOURCE_LOCATION(hook), "it should be %qs", expected);
  return NULL_TREE;
}

tree hook_calls::call(const std::string &set, tree hook, bool range, tree address, tree operand) {
  std::vector<tree> types = parameter_types(hook);
  size_t count = types.size();
  if (count < 2 || count > 3 || !std::all_of(types.begin(), types.end(), can_be_reference) ||
      !POINTER_TYPE_P(types[count - 2]) || (range && POINTER_TYPE_P(types.back())) ||
      !VOID_TYPE_P(TREE_TYPE(TREE_TYPE(hook))))
    return wrong_signature(set, hook,
                           range ? "void f([T *owner,] void *begin, size_t size)"
                                 : "void f([T *owner,] void *slot, void *value)");
  if (count == 2)
    return build_hook_call(hook, {address, operand});
  tree object = owner(set, hook, address);
  return object ? build_hook_call(hook, {object, address, operand}) : NULL_TREE;
}

tree hook_calls::owner(const std::string &set, tree hook, tree address) {
  if (tree object = certain_owner(m_store))
    return m_around->snapshot(object);

  tree lookup = find_hook(set, OWNER_ROLE);
  if (!lookup) {
    auto_diagnostic_group group;
    if (complain(set, "g1wb: hook %qD takes the owning object, which is not certain for this store",
                 hook))
      inform(input_location,
             "store through a pointer to a %<G1WB_OBJECT%>, declare a lookup with "
             "%<G1WB_HOOK(%s, owner)%>, or use %<G1WB_RAW_STORE%> and call the hook yourself",
             set.c_str());
    return NULL_TREE;
  }
  std::vector<tree> types = parameter_types(lookup);
  if (types.size() != 1 || !POINTER_TYPE_P(types[0]) ||
      !can_be_reference(TREE_TYPE(TREE_TYPE(lookup))))
    return wrong_signature(set, lookup, "T *f(void *slot)");
  return build_hook_call(lookup, {address});
}

} // namespace g1wb
