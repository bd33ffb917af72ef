/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each attribute stands on a dummy member whose type names what is meant, and its handler leaves a
   note on the declaration of that. Types stay as they are. */
#include "types/description.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

const char *const OBSERVER_ATTRIBUTES[] = {"g1wb_before", "g1wb_after"}; /* by barrier_side */
const char ATTR_REFERENCE_TYPE[] = "g1wb_reference_type";
const char ATTR_IGNORED[] = "g1wb_ignored";

/* On the declaration of a struct: a pointer to it is a reference. */
const char NOTE_OBJECT[] = "g1wb described object";

const char REFERENCE_NAMED[] = "a type of reference was named";
const char IGNORED_FILE[] = "ignored file ";

void add_note(tree decl, const char *name) {
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(decl));
}

/* T, for the member `T *described`. */
tree described_type(tree member) {
  tree type = TREE_TYPE(member);
  return POINTER_TYPE_P(type) ? TREE_TYPE(type) : error_mark_node;
}

const char *string_argument(tree arguments) {
  return arguments && TREE_CODE(TREE_VALUE(arguments)) == STRING_CST
             ? TREE_STRING_POINTER(TREE_VALUE(arguments))
             : "";
}

tree struct_declaration(tree type) {
  return RECORD_OR_UNION_TYPE_P(type) ? TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
}

tree handle_reference_type(tree *member, tree, tree, int, bool *) {
  tree type = described_type(*member);
  if (type == error_mark_node)
    return NULL_TREE;
  note_fact(REFERENCE_NAMED);
  if (POINTER_TYPE_P(type) && struct_declaration(TREE_TYPE(type)))
    add_note(struct_declaration(TREE_TYPE(type)), NOTE_OBJECT);
  else if (struct_declaration(type) || typedef_variant_p(type))
    add_note(struct_declaration(type) ? struct_declaration(type) : TYPE_NAME(type),
             ATTR_REFERENCE_TYPE);
  else
    error("g1wb: %qT is neither a typedef, a struct, nor a pointer to a struct", type);
  return NULL_TREE;
}

/* PATH is "next" or "u.open.next", or empty for all. Says whether there is such a member. */
bool ignore_members(tree type, const std::string &path) {
  size_t dot = path.find('.');
  bool is_found = false;
  for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field;
       field = DECL_CHAIN(field)) {
    if (!DECL_NAME(field)) {
      is_found |= ignore_members(TREE_TYPE(field), path);
    } else if (path.empty() || path == name_of(field)) {
      add_note(field, ATTR_IGNORED);
      is_found = true;
    } else if (path.substr(0, dot) == name_of(field)) {
      is_found |= ignore_members(TREE_TYPE(field), path.substr(dot + 1));
    }
  }
  return is_found;
}

tree handle_ignored(tree *member, tree, tree arguments, int, bool *) {
  tree type = described_type(*member);
  const char *name = string_argument(arguments);
  if (!ignore_members(type, name) && type != error_mark_node)
    error_at(user_location(input_location),
             "g1wb: the description does not fit this runtime: %qT has no member %qs", type,
             arguments ? name : "at all");
  return NULL_TREE;
}

tree handle_ignored_file(tree *, tree, tree arguments, int, bool *) {
  note_fact(IGNORED_FILE + std::string(string_argument(arguments)));
  return NULL_TREE;
}

/* The columns are those of `specs` in attributes.cc. */
const attribute_spec description_specs[] = {
    {OBSERVER_ATTRIBUTES[PRE_WRITE], 1, 1, true, false, false, false, NULL, NULL},
    {OBSERVER_ATTRIBUTES[POST_WRITE], 1, 1, true, false, false, false, NULL, NULL},
    {ATTR_REFERENCE_TYPE, 0, 0, true, false, false, false, handle_reference_type, NULL},
    {ATTR_IGNORED, 0, 1, true, false, false, false, handle_ignored, NULL},
    {"g1wb_ignored_file_", 1, 1, true, false, false, false, handle_ignored_file, NULL},
};

typedef std::multimap<std::pair<std::string, barrier_side>, tree> observer_table;

observer_table collect_observers() {
  observer_table observers;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    for (barrier_side side : {PRE_WRITE, POST_WRITE})
      if (tree attribute = annotation(node->decl, OBSERVER_ATTRIBUTES[side]))
        observers.insert({{string_argument(TREE_VALUE(attribute)), side}, node->decl});
  return observers;
}

/* It keeps its first answer, which must be had before GCC frees unused identifiers. */
bool names_reference_types() {
  static const bool answer = is_fact(REFERENCE_NAMED);
  return answer;
}

bool is_named_reference(tree type) {
  if (POINTER_TYPE_P(type) && annotation(struct_declaration(TREE_TYPE(type)), NOTE_OBJECT))
    return true;
  for (; typedef_variant_p(type); type = DECL_ORIGINAL_TYPE(TYPE_NAME(type)))
    if (annotation(TYPE_NAME(type), ATTR_REFERENCE_TYPE))
      return true;
  return annotation(struct_declaration(type), ATTR_REFERENCE_TYPE);
}

} // namespace

void register_description_attributes(void *, void *) {
  if (options.description)
    for (const attribute_spec &spec : description_specs)
      register_attribute(&spec);
}

std::vector<tree> observers_of(tree callee, barrier_side side) {
  if (!options.description)
    return {};
  static const observer_table all = collect_observers();
  std::vector<tree> observers;
  auto found = all.equal_range({name_of(callee), side});
  for (; found.first != found.second; ++found.first)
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
         (strcmp(file, options.description) == 0 || has_prefix(name_of(function), "g1wb_"));
}

void apply_ignored_files(tree function) {
  names_reference_types();
  if (options.description &&
      (is_of_description(function) ||
       is_fact(IGNORED_FILE + std::string(lbasename(DECL_SOURCE_FILE(function))))))
    add_note(function, ATTR_IGNORED);
}

bool is_ignored_function(tree function) {
  return annotation(function, ATTR_IGNORED);
}

bool is_ignored_member(tree lvalue) {
  for (; handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0))
    if (TREE_CODE(lvalue) == COMPONENT_REF && annotation(TREE_OPERAND(lvalue, 1), ATTR_IGNORED))
      return true;
  return false;
}

bool holds_named_reference(tree type) {
  type = strip_array_types(type);
  if (!names_reference_types() || is_named_reference(type))
    return true;
  for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field;
       field = DECL_CHAIN(field))
    if (!annotation(field, ATTR_IGNORED) && holds_named_reference(TREE_TYPE(field)))
      return true;
  return false;
}

} // namespace g1wb
