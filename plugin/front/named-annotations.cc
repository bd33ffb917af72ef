/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the list of what a description names, and decides when each entry is due. */
#include "front/named-annotations.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "front/declarations.h"
#include "front/description-file.h"
#include "front/named-targets.h"
#include "front/omitted-members.h"
#include "front/retyping.h"
#include "front/unit-files.h"
#include "types/annotations.h"
#include "types/description.h"

namespace g1wb {

namespace {

/* Each line of a description puts this attribute on a dummy struct member, with the strings below
   as its arguments. The list ENTRIES holds those members; TREE_USED marks the finished ones. */
const char ATTR_DESCRIBE[] = "g1wb_describe_";
enum { KIND, NAME, PART, ANNOTATION };
const char ENTRIES[] = "named annotations";

/* The annotation of a G1WB_CHECK_* line is one of these, or g1wb_covered_. */
const char IGNORED[] = "g1wb_ignored_", RETURNED[] = "g1wb_returned_";

struct entry {
  tree member;
  named_annotation named;
  std::string file; /* it applies only in units that have this file; empty for all */
  bool was_declared;
};

/* "G1WB_REF_IN(weak)" becomes g1wb_ref("weak"). Null after an error. */
tree parse_annotation(location_t location, std::string text) {
  text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
  std::string macro = text.substr(0, text.find('('));
  tree arguments = NULL_TREE;
  for (size_t begin = macro.size() + 1, end; begin < text.size(); begin = end + 1) {
    end = MIN(text.find_first_of(",)", begin), text.size());
    std::string argument = text.substr(begin, end - begin);
    arguments = chainon(
        arguments, build_tree_list(NULL_TREE, build_string(argument.size() + 1, argument.c_str())));
  }
  for (const char *name :
       {ATTR_REF, ATTR_OBJECT, ATTR_ROOTS, ATTR_OWNED, ATTR_BORROWED, ATTR_STATE, ATTR_NO_BARRIER,
        ATTR_FORBID_BARRIER, ATTR_YOUNG_ALLOC, ATTR_BUFFER_ALLOC, ATTR_EARLYRET, ATTR_NO_EARLYRET,
        ATTR_HOOK, ATTR_FALLBACK}) {
    int count = list_length(arguments);
    const attribute_spec *spec = lookup_attribute_spec(get_identifier(name));
    if (macro == macro_name(name) + (name == ATTR_REF && count ? "_IN" : "") &&
        IN_RANGE(count, spec->min_length, spec->max_length))
      return build_tree_list(get_identifier(name), arguments);
  }
  error_at(location, "g1wb: %qs is no annotation; give one macro, such as %<G1WB_REF%>",
           text.c_str());
  return NULL_TREE;
}

const char *argument_of(tree member, int index) {
  return annotation_argument(annotation(member, ATTR_DESCRIBE), index);
}

location_t location_of(tree member) {
  return linemap_resolve_location(line_table, DECL_SOURCE_LOCATION(member),
                                  LRK_MACRO_EXPANSION_POINT, NULL);
}

bool says(tree member, const char *annotation) {
  return has_prefix(argument_of(member, ANNOTATION), annotation);
}

/* A description that is given only to the checker annotates nothing. */
bool is_annotating(tree member) {
  return says(member, "G1WB_") && (options.annotations || !options.description);
}

bool is_for_checker(const entry &one) {
  bool can_be_reference = one.named.kind == "type" || one.named.kind == "member";
  return options.description &&
         (says(one.member, "g1wb_") || (says(one.member, "G1WB_REF") && can_be_reference));
}

/* Brought up to date from the kept list, which a precompiled header may have filled. */
std::vector<entry> &all_entries() {
  static std::vector<entry> entries;
  static std::map<std::string, std::string> sections; /* the latest G1WB_DESCRIBE_IN of each file */
  static tree latest;
  std::vector<tree> added;
  for (tree link = kept_list(ENTRIES); link && link != latest; link = TREE_CHAIN(link))
    added.push_back(TREE_VALUE(link));
  latest = kept_list(ENTRIES);
  for (auto member = added.rbegin(); member != added.rend(); ++member) {
    tree type = TREE_TYPE(TREE_TYPE(*member));
    named_annotation named = {location_of(*member), argument_of(*member, KIND),
                              argument_of(*member, NAME), argument_of(*member, PART),
                              VOID_TYPE_P(type) ? NULL_TREE : type};
    std::string &section = sections[description_at(named.location)], file = section;
    if (named.kind == "in" || named.kind == "file")
      file = named.name.empty() ? "" : described_file(named.location, named.name);
    entry one = {*member, named, file, false};
    if (named.kind == "in")
      section = file;
    else if (is_annotating(*member) || is_for_checker(one))
      entries.push_back(one);
  }
  return entries;
}

bool is_due(const entry &one) {
  return !TREE_USED(one.member) && (one.file.empty() || unit_has_file(one.file));
}

tree attribute_of(const entry &one) {
  return parse_annotation(one.named.location, argument_of(one.member, ANNOTATION));
}

tree handle_describe(tree *member, tree name, tree arguments, int, bool *no_add) {
  *no_add = true;
  if (!POINTER_TYPE_P(TREE_TYPE(*member))) /* after an error */
    return NULL_TREE;
  for (tree argument = arguments; argument; argument = TREE_CHAIN(argument))
    if (TREE_CODE(TREE_VALUE(argument)) != STRING_CST) {
      error_at(location_of(*member), "g1wb: the path of a file must be a string");
      return NULL_TREE;
    }
  DECL_ATTRIBUTES(*member) = tree_cons(name, arguments, DECL_ATTRIBUTES(*member));
  const char *text = argument_of(*member, ANNOTATION);
  if (strcmp(argument_of(*member, KIND), "in") == 0 || says(*member, "g1wb_") ||
      parse_annotation(location_of(*member), text))
    add_to_kept_list(ENTRIES, *member);
  return NULL_TREE;
}

const attribute_spec describe_spec = {ATTR_DESCRIBE,   4,   4, true, false, false, false,
                                      handle_describe, NULL};

/* Registered only so that <g1wb/describe.h> can test `__has_attribute(g1wb_inserting)`. */
const attribute_spec inserting_spec = {
    "g1wb_inserting", 0, 0, false, false, false, false, NULL, NULL};

void report_unmatched(const entry &one) {
  auto_diagnostic_group group;
  const named_annotation &named = one.named;
  if (one.was_declared) {
    error_at(named.location,
             "g1wb: the description names the parameter %qs, which %qs does not have in %qs",
             named.part.c_str(), named.name.c_str(), main_input_filename);
    inform(named.location, "if its prototype has no names, give the position, counted from 1");
    return;
  }
  error_at(named.location, "g1wb: the description names %qs, which is not %s in %qs",
           named.name.c_str(), named.kind == "member" ? "defined" : "declared",
           main_input_filename);
  inform(named.location, "if only some units have it, put it after %<G1WB_DESCRIBE_IN(\"FILE\")%>");
}

bool names_references() {
  return unit_has_references() ||
         std::any_of(all_entries().begin(), all_entries().end(),
                     [](const entry &one) { return says(one.member, "G1WB_REF"); });
}

/* The G1WB_OBJECT names of all units: this one may point to a struct that another defines. */
std::set<std::string> described_object_names() {
  std::set<std::string> names;
  for (const entry &one : all_entries())
    if (one.named.kind == "type" && says(one.member, "G1WB_OBJECT"))
      names.insert(one.named.name.substr(one.named.name.rfind(' ') + 1));
  return names;
}

} // namespace

void register_naming_attribute(void *, void *) {
  register_attribute(&describe_spec);
  if (options.annotations)
    register_attribute(&inserting_spec);
}

void apply_named_annotations() {
  if (!kept_list(ENTRIES))
    return;
  for (entry &one : all_entries())
    if (one.named.kind == "file name" && is_due(one)) {
      note_ignored_files(one.named.name);
      TREE_USED(one.member) = true;
    } else if (one.named.kind == "file") {
      if (!std::exchange(one.was_declared, true) && says(one.member, "G1WB_NO_BARRIER") &&
          is_same_file(main_input_filename, one.file))
        allow_heap_pages();
    } else if (is_due(one) && is_declared(one.named)) {
      one.was_declared = true;
      if (is_for_checker(one))
        tell_checker(one.named, says(one.member, IGNORED)    ? note_ignored
                                : says(one.member, RETURNED) ? note_returned_to_host
                                                             : note_covered);
      TREE_USED(one.member) =
          !is_annotating(one.member) || annotate_named(one.named, attribute_of(one));
    }
}

std::vector<named_annotation> ignored_file_names() {
  std::vector<named_annotation> names;
  for (const entry &one : all_entries())
    if (one.named.kind == "file name")
      names.push_back(one.named);
  return names;
}

void finish_named_annotations(const std::vector<tree> &functions) {
  if (options.annotations && are_annotations_included() && !names_references())
    error_at(
        UNKNOWN_LOCATION,
        "g1wb: the description %qs makes no type a reference, so no barrier would be inserted; "
        "see %<G1WB_DESCRIBE_TYPE%>",
        options.annotations);
  if (!kept_list(ENTRIES))
    return;
  for (const entry &one : all_entries()) {
    if (one.named.kind != "file" && is_due(one))
      report_unmatched(one);
    for (size_t i = 0; one.named.kind == "file" && i < functions.size(); i++)
      if (is_same_file(DECL_SOURCE_FILE(functions[i]), one.file))
        annotate_declaration(one.named, functions[i], attribute_of(one));
  }
  if (std::none_of(all_entries().begin(), all_entries().end(),
                   [](const entry &one) { return is_annotating(one.member); }))
    return;
  annotate_omitted_members(described_object_names(), functions);
  for (tree function : functions)
    retype_members_in(function);
}

} // namespace g1wb
