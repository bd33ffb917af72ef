/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the functions to check, runs the escape analysis over them, and words its findings. */
#include "escapes/warnings.h"

#include "base/walks.h"
#include "escapes/origins.h"
#include "types/annotations.h"
#include "types/library-calls.h"

namespace g1wb {

namespace {

struct finding {
  location_t location;
  hazard kind;
  tree type;
};

void warn(const finding &found) {
  system_header_warnings shown;
  auto_diagnostic_group group;
  location_t location = found.location;
  if (found.kind == PLAIN_WRITE &&
      warning_at(location, 0,
                 "g1wb: the address of a reference slot loses its annotation here, and a write "
                 "through %qT gets no barrier",
                 found.type))
    inform(location, "point to the annotated type, or to %<const%>; or wrap the address in "
                     "%<G1WB_UNCHECKED%> and call %<g1wb_post_range%> after writing");
  if (found.kind == OTHER_HOOK_SET &&
      warning_at(location, 0,
                 "g1wb: a write through %qT runs the hooks of another set than this slot has",
                 found.type))
    inform(location, "point to the type of the slot; or wrap the address in %<G1WB_UNCHECKED%>");
  if (found.kind == UNTYPED_COPY && warning_at(location, 0,
                                               "g1wb: this pointer to references reaches a copy "
                                               "that cannot see their type, and gets no barrier"))
    inform(location, "copy through a pointer to the annotated type; or wrap the address in "
                     "%<G1WB_UNCHECKED%> and run the barrier yourself");
}

/* A `static inline` function in a header, or any static function in a system header. */
bool is_offered_by_header(tree function) {
  const line_map_ordinary *file = NULL;
  linemap_resolve_location(line_table, DECL_SOURCE_LOCATION(function), LRK_MACRO_EXPANSION_POINT,
                           &file);
  return file && !MAIN_FILE_P(file) && (!TREE_PUBLIC(function) || DECL_EXTERNAL(function)) &&
         (DECL_DECLARED_INLINE_P(function) || DECL_IN_SYSTEM_HEADER(function));
}

/* A header's inline function is worth a warning only in a unit that uses it. */
std::set<tree> functions_in_use(const std::vector<tree> &functions) {
  std::set<tree> found;
  std::vector<tree> pending;
  auto add = [&](tree node) {
    if (TREE_CODE(node) == FUNCTION_DECL && DECL_SAVED_TREE(node) && found.insert(node).second)
      pending.push_back(node);
  };
  for (tree function : functions)
    if (!is_offered_by_header(function))
      add(function);
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    for_each_node(DECL_INITIAL(variable->decl), add);
  for (size_t i = 0; i < pending.size(); i++)
    for_each_node(DECL_SAVED_TREE(pending[i]), add);
  return found;
}

/* C lets a definition drop an annotation of its prototype:
   `void set(ref *slot); void set(struct node **slot) {...}`. */
void check_parameters(tree function, std::vector<finding> *findings) {
  tree declared = TYPE_ARG_TYPES(TREE_TYPE(function));
  for (tree parameter = DECL_ARGUMENTS(function); parameter && declared;
       parameter = DECL_CHAIN(parameter), declared = TREE_CHAIN(declared))
    if (hazard kind = hazard_of_conversion(TREE_VALUE(declared), TREE_TYPE(parameter)))
      findings->push_back(
          {user_location(DECL_SOURCE_LOCATION(parameter)), kind, TREE_TYPE(parameter)});
}

} // namespace

void check_escapes(const std::vector<tree> &functions) {
  std::vector<sink> all, checked;
  std::vector<finding> findings;
  std::set<tree> in_use = functions_in_use(functions);
  for (tree function : functions) {
    if (!in_use.count(function) || is_library_wrapper(function))
      continue;
    std::vector<sink> own = sinks_of(function);
    all.insert(all.end(), own.begin(), own.end());
    if (has_barriers_off(function))
      continue;
    checked.insert(checked.end(), own.begin(), own.end());
    check_parameters(function, &findings);
  }
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    if (DECL_FILE_SCOPE_P(variable->decl))
      for (const sink &place : sinks_of_initialiser(variable->decl)) {
        all.push_back(place);
        checked.push_back(place);
      }

  use_finder finder(all);
  for (const sink &place : checked)
    if (hazard kind = hazard_at(place, finder))
      findings.push_back({user_location(place.location), kind, place.type});

  std::stable_sort(findings.begin(), findings.end(), [](const finding &a, const finding &b) {
    return linemap_compare_locations(line_table, a.location, b.location) > 0;
  });
  for (size_t i = 0; i < findings.size(); i++)
    if (i == 0 || findings[i].location != findings[i - 1].location)
      warn(findings[i]);
}

} // namespace g1wb
