/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds calls to the GENERIC bodies, among them that of the constructor in <g1wb/check.h>. */
#include "front/checked-unit.h"

#include "base/arguments.h"
#include "base/runtime-symbols.h"
#include "base/unit-facts.h"
#include "base/walks.h"
#include "front/description-file.h"
#include "front/named-annotations.h"
#include "front/unit-files.h"
#include "types/description.h"

namespace g1wb {

namespace {

const std::string DECLARED = "declared function ";

/* A line for g1wb_check_names. */
std::string line_for(location_t location, const char *kind, const std::string &name, bool is_here) {
  expanded_location place = expand_location(location);
  std::string line = (is_here ? "+" : "-") + std::string(remap_debug_filename(place.file)) + ":" +
                     std::to_string(place.line) + ": the description names the " + kind + " '" +
                     name + "', which no checked unit has";
  std::replace(line.begin(), line.end(), '\n', '?');
  return line + "\n";
}

tree &body_of(tree function) {
  return statements_of_body(DECL_SAVED_TREE(function));
}

tree about_own_frame(const runtime_function &function) {
  auto own = [](built_in_function builtin) {
    return build_call_expr(builtin_decl_explicit(builtin), 1, build_int_cst(unsigned_type_node, 0));
  };
  return function.call({own(BUILT_IN_RETURN_ADDRESS), own(BUILT_IN_FRAME_ADDRESS)});
}

} // namespace

void note_declared_function(tree function) {
  if (options.description)
    note_fact(DECLARED + name_of(function));
}

void look_for_description(const std::vector<tree> &functions) {
  if (!options.description)
    return;
  for (tree function : functions)
    if (description_at(DECL_SOURCE_LOCATION(function)) == options.description)
      return;
  note_unit_apart_from_runtime();
}

void announce_described_names(const std::vector<tree> &functions) {
  if (!options.description)
    return;
  std::string lines;
  tree constructor = NULL_TREE;
  for (tree function : functions) {
    location_t location = DECL_SOURCE_LOCATION(function);
    if (strcmp(name_of(function), "g1wb_check_load_") == 0)
      constructor = function;
    if (!is_observer(function) || description_at(location) != options.description)
      continue;
    observed target = observed_by(function);
    if (target.headers.empty())
      lines += line_for(location, "function", target.names, is_fact(DECLARED + target.names));
    else
      lines += line_for(location, "header", target.headers, unit_has_file_like(target.headers));
  }
  for (const named_annotation &file : ignored_file_names())
    lines += line_for(file.location, "file", file.name, unit_has_file_like(file.name));
  if (constructor && !lines.empty())
    append_to_statement_list_force(
        runtime::g1wb_check_names.call({build_string_literal(lines.size() + 1, lines.c_str())}),
        &body_of(constructor));
}

void announce_calls_by_host(tree function) {
  if (!may_be_called_by_host(function))
    return;
  DECL_UNINLINABLE(function) = true; /* or it would have its caller's return address */
  DECL_ATTRIBUTES(function) =
      tree_cons(get_identifier("noinline"), NULL_TREE, DECL_ATTRIBUTES(function));
  tree code = NULL_TREE;
  append_to_statement_list_force(about_own_frame(runtime::g1wb_check_entered), &code);
  append_to_statement_list_force(build2(TRY_FINALLY_EXPR, void_type_node, body_of(function),
                                        about_own_frame(runtime::g1wb_check_returning)),
                                 &code);
  body_of(function) = code;
}

void note_unchecked_unit(void *path, void *) {
  static bool has_said;
  if (!has_said && is_header_of_checked_runtime(static_cast<const char *>(path)))
    has_said = fprintf(stderr, "%s: note: g1wb: this unit is not C, so it is compiled unchecked\n",
                       main_input_filename);
}

} // namespace g1wb
