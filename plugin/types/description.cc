/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Leaves notes on declarations, and reads them. Types stay as they are. */
#include "types/description.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "base/walks.h"
#include "types/annotations.h"

#include <fnmatch.h>

namespace g1wb {

namespace {

const char *const OBSERVER_ATTRIBUTES[] = {"g1wb_before", "g1wb_after"}; /* by barrier_side */
const char NOTE_COVERED[] = "g1wb covered";
const char NOTE_IGNORED[] = "g1wb ignored";

/* On the declaration of a struct: a pointer to it is a reference. */
const char NOTE_OBJECT[] = "g1wb described object";

/* On the same: the host calls functions that return such a pointer. */
const char NOTE_RETURNED[] = "g1wb returned to host";

const char REFERENCE_NAMED[] = "a type of reference was named";
const char IGNORED_FILE[] = "ignored file ";

void add_note(tree decl, const char *name) {
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(decl));
}

tree struct_declaration(tree type) {
  return RECORD_OR_UNION_TYPE_P(type) ? TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
}

/* The columns are those of `specs` in attributes.cc. */
const attribute_spec observer_specs[] = {
    {OBSERVER_ATTRIBUTES[PRE_WRITE], 1, 2, true, false, false, false, NULL, NULL},
    {OBSERVER_ATTRIBUTES[POST_WRITE], 1, 2, true, false, false, false, NULL, NULL},
};

typedef std::multimap<std::pair<std::string, barrier_side>, tree> observer_table;

/* Those with patterns have the key "". */
observer_table collect_observers() {
  std::map<unsigned, tree> in_order;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (is_observer(node->decl))
      in_order[DECL_UID(node->decl)] = node->decl;
  observer_table observers;
  for (const auto &one : in_order) {
    observed target = observed_by(one.second);
    barrier_side side =
        annotation(one.second, OBSERVER_ATTRIBUTES[PRE_WRITE]) ? PRE_WRITE : POST_WRITE;
    observers.insert({{target.headers.empty() ? target.names : "", side}, one.second});
  }
  return observers;
}

bool is_among(tree callee, const observed &target) {
  const char *file = DECL_SOURCE_FILE(callee);
  return file && matches_patterns(lbasename(file), target.headers) &&
         matches_patterns(name_of(callee), target.names) &&
         (!VOID_TYPE_P(TREE_TYPE(TREE_TYPE(callee))) ||
          matches_patterns("void", "void " + target.names));
}

tree pointee_declaration(tree type) {
  return POINTER_TYPE_P(type) ? struct_declaration(TREE_TYPE(type)) : NULL_TREE;
}

/* Caches the fact, which must first be read before GCC frees unused identifiers. */
bool names_reference_types() {
  static const bool answer = is_fact(REFERENCE_NAMED);
  return answer;
}

bool is_in_noted_member(tree lvalue, const char *note) {
  for (; handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0))
    if (TREE_CODE(lvalue) == COMPONENT_REF && annotation(TREE_OPERAND(lvalue, 1), note))
      return true;
  return false;
}

bool is_named_reference(tree type) {
  if (annotation(pointee_declaration(type), NOTE_OBJECT))
    return true;
  for (; typedef_variant_p(type); type = DECL_ORIGINAL_TYPE(TYPE_NAME(type)))
    if (annotation(TYPE_NAME(type), NOTE_COVERED))
      return true;
  return annotation(struct_declaration(type), NOTE_COVERED);
}

} // namespace

void register_observer_attributes(void *, void *) {
  if (options.description)
    for (const attribute_spec &spec : observer_specs)
      register_attribute(&spec);
}

void note_unit_apart_from_runtime() {
  note_fact(REFERENCE_NAMED);
}

bool note_covered(tree named) {
  note_fact(REFERENCE_NAMED);
  tree object = DECL_P(named) ? NULL_TREE : pointee_declaration(named);
  tree decl = DECL_P(named) ? named : struct_declaration(named);
  decl = !decl && typedef_variant_p(named) ? TYPE_NAME(named) : decl;
  if (object || decl)
    add_note(object ? object : decl, object ? NOTE_OBJECT : NOTE_COVERED);
  return object || decl;
}

bool note_ignored(tree named) {
  for (tree member : DECL_P(named) ? std::vector<tree>{named} : members_of(named))
    add_note(member, NOTE_IGNORED);
  return DECL_P(named) || RECORD_OR_UNION_TYPE_P(named);
}

void note_ignored_files(const std::string &name) {
  note_fact(IGNORED_FILE + name);
}

bool note_returned_to_host(tree type) {
  tree decl = pointee_declaration(type);
  decl = !decl && typedef_variant_p(type) ? TYPE_NAME(type) : decl;
  if (decl)
    add_note(decl, NOTE_RETURNED);
  return decl;
}

bool may_be_called_by_host(tree function) {
  if (!options.description || is_ignored_function(function) || DECL_EXTERNAL(function) ||
      annotation(function, "always_inline") ||
      !(TREE_PUBLIC(function) || TREE_ADDRESSABLE(function)))
    return false;
  tree type = TREE_TYPE(TREE_TYPE(function));
  for (; typedef_variant_p(type); type = DECL_ORIGINAL_TYPE(TYPE_NAME(type)))
    if (annotation(TYPE_NAME(type), NOTE_RETURNED))
      return true;
  return annotation(pointee_declaration(type), NOTE_RETURNED);
}

bool matches_patterns(const char *name, const std::string &patterns) {
  bool matches = false;
  for (size_t begin = 0, end; begin < patterns.size(); begin = end + 1) {
    end = MIN(patterns.find(' ', begin), patterns.size());
    bool leaves_out = patterns[begin] == '!';
    begin += leaves_out;
    if (fnmatch(patterns.substr(begin, end - begin).c_str(), name, 0) != 0)
      continue;
    if (leaves_out)
      return false;
    matches = true;
  }
  return matches;
}

observed observed_by(tree observer) {
  tree attribute = annotation(observer, OBSERVER_ATTRIBUTES[PRE_WRITE]);
  attribute = attribute ? attribute : annotation(observer, OBSERVER_ATTRIBUTES[POST_WRITE]);
  const char *names = annotation_argument(attribute, 0),
             *headers = annotation_argument(attribute, 1);
  return {names ? names : "", headers ? headers : ""};
}

std::vector<tree> observers_of(tree callee, barrier_side side) {
  if (!options.description)
    return {};
  static const observer_table all = collect_observers();
  std::vector<tree> observers;
  for (auto found = all.equal_range({"", side}); found.first != found.second; ++found.first)
    if (is_among(callee, observed_by(found.first->second)))
      observers.push_back(found.first->second);
  for (auto found = all.equal_range({name_of(callee), side}); found.first != found.second;
       ++found.first)
    observers.push_back(found.first->second);
  return observers;
}

bool is_observer(tree function) {
  return annotation(function, OBSERVER_ATTRIBUTES[PRE_WRITE]) ||
         annotation(function, OBSERVER_ATTRIBUTES[POST_WRITE]);
}

bool is_of_description(tree function) {
  const char *file = DECL_SOURCE_FILE(function);
  return options.description && file &&
         ((strcmp(file, options.description) == 0 && !is_hook(function)) ||
          has_prefix(name_of(function), "g1wb_"));
}

void apply_ignored_files(tree function) {
  names_reference_types();
  if (options.description &&
      (is_of_description(function) ||
       is_fact(IGNORED_FILE + std::string(lbasename(DECL_SOURCE_FILE(function))))))
    add_note(function, NOTE_IGNORED);
}

bool is_ignored_function(tree function) {
  return annotation(function, NOTE_IGNORED);
}

bool is_ignored_member(tree lvalue) {
  return is_in_noted_member(lvalue, NOTE_IGNORED);
}

bool is_covered_member(tree lvalue) {
  return is_in_noted_member(lvalue, NOTE_COVERED);
}

bool holds_named_reference(tree type) {
  type = strip_array_types(type);
  if (!names_reference_types() || is_named_reference(type))
    return true;
  for (tree field : members_of(type))
    if (!annotation(field, NOTE_IGNORED) &&
        (annotation(field, NOTE_COVERED) || holds_named_reference(TREE_TYPE(field))))
      return true;
  return false;
}

} // namespace g1wb
