/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects the hooks from GCC's call graph, which has those of a precompiled header too. */
#include "types/hook-table.h"

#include "base/calls.h"

namespace g1wb {

namespace {

/* The function for each pair of a set's name and a role's. */
typedef std::map<std::pair<std::string, std::string>, tree> hook_table;

/* KIND is ATTR_HOOK or ATTR_FALLBACK. */
hook_table collect_hooks(const char *kind) {
  hook_table hooks;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    for (tree attribute = annotation(node->decl, kind); attribute;
         attribute = lookup_attribute(kind, TREE_CHAIN(attribute))) {
      const char *set = annotation_argument(attribute, 0);
      const char *role = annotation_argument(attribute, 1);
      tree known = hooks.emplace(std::make_pair(set, role), node->decl).first->second;
      if (known != node->decl)
        error_at(DECL_SOURCE_LOCATION(known), "g1wb: both %qD and %qD are the %qs %s of set %qs",
                 known, node->decl, role, kind == ATTR_HOOK ? "hook" : "fallback", set);
    }
  return hooks;
}

const hook_table &all_hooks() {
  static const hook_table hooks = collect_hooks(ATTR_HOOK);
  return hooks;
}

tree find_in(const hook_table &hooks, const std::string &set, hook_role role) {
  auto found = hooks.find({set, HOOK_ROLE_NAMES[role]});
  return found == hooks.end() ? NULL_TREE : found->second;
}

} // namespace

bool check_hook_role(location_t location, tree attribute) {
  const char *role = annotation_argument(attribute, 1);
  bool is_fallback = is_attribute_p(ATTR_FALLBACK, TREE_PURPOSE(attribute));
  const char *const *end = is_fallback ? HOOK_ROLE_NAMES + ROLE_OWNER : std::end(HOOK_ROLE_NAMES);
  if (std::none_of(HOOK_ROLE_NAMES, end, [&](const char *name) { return !strcmp(name, role); })) {
    error_at(location,
             is_fallback ? "g1wb: %qs is not a role with a fallback; use %<before%>, %<after%>, "
                           "%<before_range%>, %<after_range%> or %<buffer%>"
                         : "g1wb: %qs is not a role; use %<before%>, %<after%>, %<before_range%>, "
                           "%<after_range%>, %<buffer%>, %<owner%>, %<state%>, "
                           "%<before_move%> or %<exposed%>",
             role);
    return false;
  }
  if (strcmp(role, HOOK_ROLE_NAMES[ROLE_BUFFER]) == 0 &&
      strcmp(annotation_argument(attribute, 0), "default") != 0) {
    error_at(location, "g1wb: only the set %<default%> has a %<buffer%> hook, since a buffer may "
                       "hold slots of every set");
    return false;
  }
  for (hook_role notice : {ROLE_BEFORE_MOVE, ROLE_EXPOSED})
    if (strcmp(role, HOOK_ROLE_NAMES[notice]) == 0 &&
        strcmp(annotation_argument(attribute, 0), "default") != 0) {
      error_at(location, "g1wb: only the set %<default%> has the hook %qs", role);
      return false;
    }
  return true;
}

void note_hook(tree function) {
  if (is_hook(function))
    cgraph_node::get_create(function);
}

tree find_hook(const std::string &set, hook_role role) {
  return find_in(all_hooks(), set, role);
}

tree find_fallback(const std::string &set, hook_role role) {
  static const hook_table fallbacks = collect_hooks(ATTR_FALLBACK);
  return find_in(fallbacks, set, role);
}

bool some_set_has_hook(hook_role role) {
  for (const auto &hook : all_hooks())
    if (hook.first.second == HOOK_ROLE_NAMES[role])
      return true;
  return false;
}

void let_hooks_be_called(const std::vector<tree> &functions) {
  auto has_own_target = [](tree function) { return DECL_FUNCTION_SPECIFIC_TARGET(function); };
  if (std::any_of(functions.begin(), functions.end(), has_own_target))
    for (tree function : functions)
      if (is_hook(function))
        DECL_ATTRIBUTES(function) = remove_attribute("always_inline", DECL_ATTRIBUTES(function));
}

tree build_notice(hook_role role, tree begin, tree size) {
  tree hook = find_hook("default", role);
  if (!hook)
    return NULL_TREE;
  std::vector<tree> types = parameter_types(hook);
  if (types.size() == 2 && POINTER_TYPE_P(types[0]) && INTEGRAL_TYPE_P(types[1]) &&
      VOID_TYPE_P(TREE_TYPE(TREE_TYPE(hook))))
    return build_converting_call(hook, {begin, size});
  if (!seen_error())
    error_at(DECL_SOURCE_LOCATION(hook),
             "g1wb: the %qs hook %qD must be %<void f(void *begin, size_t size)%>",
             HOOK_ROLE_NAMES[role], hook);
  return NULL_TREE;
}

} // namespace g1wb
