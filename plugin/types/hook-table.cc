/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects the hooks from GCC's call graph, which has those of a precompiled header too. */
#include "types/hook-table.h"

namespace g1wb {

namespace {

/* From a set and a role. */
typedef std::map<std::pair<std::string, std::string>, tree> hook_table;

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

} // namespace

void note_hook(tree function) {
  if (annotation(function, ATTR_HOOK))
    cgraph_node::get_create(function);
}

tree find_hook(const std::string &set, hook_role role) {
  auto found = all_hooks().find({set, HOOK_ROLE_NAMES[role]});
  return found == all_hooks().end() ? NULL_TREE : found->second;
}

bool some_set_has_hook(hook_role role) {
  for (const auto &hook : all_hooks())
    if (hook.first.second == HOOK_ROLE_NAMES[role])
      return true;
  return false;
}

} // namespace g1wb
