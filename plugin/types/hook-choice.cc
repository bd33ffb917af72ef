/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the signatures of hooks. */
#include "types/hook-choice.h"

#include "base/calls.h"

namespace g1wb {

namespace {

bool returns_word(tree function) {
  return can_be_reference(TREE_TYPE(TREE_TYPE(function)));
}

const char *expected_signature(hook_role role, bool is_fallback) {
  if (role == ROLE_BUFFER)
    return is_fallback ? "void f([S *state,] void *member)" : "void f([S *state,] T *owner)";
  if (is_range_role(role))
    return is_fallback ? "void f([S *state,] void *begin, size_t size)"
                       : "void f([S *state,] [T *owner,] void *begin, size_t size)";
  return is_fallback ? "void f([S *state,] void *slot, void *value)"
                     : "void f([S *state,] [T *owner,] void *slot, void *value)";
}

hook_function read_barrier(tree decl, hook_role role, bool is_fallback) {
  hook_function found = {decl, role, false, false, NULL};
  if (!decl)
    return found;
  std::vector<tree> types = parameter_types(decl);
  size_t fewest = role == ROLE_BUFFER ? 1 : 2;
  found.takes_state = types.size() > fewest && is_state_pointer(types[0]);
  size_t count = types.size() - found.takes_state;
  found.takes_owner = !is_fallback && (role == ROLE_BUFFER || count > fewest);
  bool fits = VOID_TYPE_P(TREE_TYPE(TREE_TYPE(decl))) &&
              std::all_of(types.begin(), types.end(), can_be_reference);
  if (role == ROLE_BUFFER)
    fits = fits && count == 1;
  else
    fits = fits && count == fewest + found.takes_owner && POINTER_TYPE_P(types.end()[-2]) &&
           !(is_range_role(role) && POINTER_TYPE_P(types.back()));
  found.wrong_signature = fits ? NULL : expected_signature(role, is_fallback);
  return found;
}

hook_function read_owner_lookup(tree decl) {
  std::vector<tree> types = decl ? parameter_types(decl) : std::vector<tree>();
  bool fits = !decl || (types.size() == 1 && POINTER_TYPE_P(types[0]) && returns_word(decl));
  return {decl, ROLE_OWNER, false, false, fits ? NULL : "T *f(void *slot)"};
}

hook_function read_state_lookup(tree decl) {
  std::vector<tree> types = decl ? parameter_types(decl) : std::vector<tree>();
  bool fits = !decl || (types.size() <= 1 && !stdarg_p(TREE_TYPE(decl)) &&
                        std::all_of(types.begin(), types.end(), can_be_reference) &&
                        is_state_pointer(TREE_TYPE(TREE_TYPE(decl))));
  return {decl, ROLE_STATE, false, types.size() == 1, fits ? NULL : "S *f([T *owner])"};
}

} // namespace

hook_choice choose_hooks(const std::string &set, hook_role role) {
  hook_role of_hook = find_hook(set, role) ? role : range_role(role);
  /* A buffer's size is not known, so a range's fallback is no use beside a real buffer hook. */
  hook_role of_fallback =
      find_fallback(set, role) || of_hook == ROLE_BUFFER ? role : range_role(role);
  return {read_barrier(find_hook(set, of_hook), of_hook, false),
          read_barrier(find_fallback(set, of_fallback), of_fallback, true),
          read_owner_lookup(find_hook(set, ROLE_OWNER)),
          read_state_lookup(find_hook(set, ROLE_STATE))};
}

void prefer_range_fallback(const std::string &set, hook_role role, hook_choice *choice) {
  if (tree fallback = find_fallback(set, range_role(role)))
    choice->fallback = read_barrier(fallback, range_role(role), true);
}

} // namespace g1wb
