/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Leaves notes on declarations, and reads them. Types stay as they are. */
#include "types/description.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "base/walks.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

const char *const OBSERVER_ATTRIBUTES[] = {"g1wb_before", "g1wb_after"}; /* by barrier_side */
const char NOTE_COVERED[] = "g1wb covered";
const char NOTE_IGNORED[] = "g1wb ignored";

/* On the declaration of a struct: a pointer to it is a reference. */
const char NOTE_OBJECT[] = "g1wb described object";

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
    {OBSERVER_ATTRIBUTES[PRE_WRITE], 1, 1, true, false, false, false, NULL, NULL},
    {OBSERVER_ATTRIBUTES[POST_WRITE], 1, 1, true, false, false, false, NULL, NULL},
};

typedef std::multimap<std::pair<std::string, barrier_side>, tree> observer_table;

observer_table collect_observers() {
  observer_table observers;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    for (barrier_side side : {PRE_WRITE, POST_WRITE})
      if (tree attribute = annotation(node->decl, OBSERVER_ATTRIBUTES[side]))
        observers.insert({{annotation_argument(attribute, 0), side}, node->decl});
  return observers;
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
  if (POINTER_TYPE_P(type) && annotation(struct_declaration(TREE_TYPE(type)), NOTE_OBJECT))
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

bool note_covered(tree named) {
  note_fact(REFERENCE_NAMED);
  tree object = POINTER_TYPE_P(named) ? struct_declaration(TREE_TYPE(named)) : NULL_TREE;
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
