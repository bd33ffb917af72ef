/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the annotations of types and declarations. */
#include "types/annotations.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "base/walks.h"

namespace g1wb {

namespace {

const char REFERENCE_SEEN[] = "a reference was declared";
const char ROOTS_SEEN[] = "roots were declared";

slot_view current_view = SLOTS_WITH_BARRIERS;

} // namespace

tree annotate(tree type, tree attribute) {
  if (TREE_CODE(type) != ARRAY_TYPE)
    return build_type_attribute_variant(
        type, tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), TYPE_ATTRIBUTES(type)));
  /* A copy keeps the size, alignment and attributes, as of `typedef void *line[8] ALIGNED(64)`. */
  tree array = build_distinct_type_copy(type);
  TREE_TYPE(array) = annotate(TREE_TYPE(type), attribute);
  TYPE_CANONICAL(array) = TYPE_CANONICAL(type);
  TYPE_NAME(array) = NULL_TREE;
  return array;
}

const char *annotation_argument(tree attribute, int index) {
  tree argument = attribute ? chain_index(index, TREE_VALUE(attribute)) : NULL_TREE;
  return argument ? TREE_STRING_POINTER(TREE_VALUE(argument)) : NULL;
}

std::string macro_name(const char *attribute) {
  std::string name = attribute;
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return TOUPPER(c); });
  return name;
}

tree reference_annotation(const_tree type) {
  if (tree own = annotation(type, ATTR_REF))
    return own;
  if (!type || !POINTER_TYPE_P(type) || !RECORD_OR_UNION_TYPE_P(TREE_TYPE(type)))
    return NULL_TREE;
  tree note = annotation(TYPE_STUB_DECL(TYPE_MAIN_VARIANT(TREE_TYPE(type))), NOTE_POINTERS);
  return note ? TREE_VALUE(TREE_VALUE(note)) : NULL_TREE;
}

viewing_slots::viewing_slots(slot_view view) : m_before(std::exchange(current_view, view)) {}

viewing_slots::~viewing_slots() {
  current_view = m_before;
}

slot_view viewing_slots::current() {
  return current_view;
}

bool is_buffer_slot(const_tree type) {
  return current_view == SLOTS_WITH_BARRIERS && chosen_barrier().calls_hooks() &&
         annotation(type, ATTR_OWNED);
}

bool is_slot_type(const_tree type) {
  if (reference_annotation(type) || is_buffer_slot(type))
    return !VECTOR_TYPE_P(type);
  if (current_view == ALL_WORDS)
    return can_be_reference(type);
  if (options.gc && current_view == REFERENCES_ONLY)
    return false;
  /* Under gc=typed a plain pointer is ambiguous, and so needs a barrier too. */
  return (options.gc || options.tag != TAG_ANNOTATED) && can_be_reference(type) &&
         (POINTER_TYPE_P(type) || options.tag >= TAG_WORDS);
}

bool slots_need_annotation() {
  return options.tag == TAG_ANNOTATED && current_view != ALL_WORDS;
}

bool references_come_in_pieces() {
  return options.tag == TAG_BYTES && current_view != ALL_WORDS;
}

void note_references() {
  note_fact(REFERENCE_SEEN);
}

bool unit_has_references() {
  static bool seen;
  seen = seen || options.tag != TAG_ANNOTATED || options.description || is_fact(REFERENCE_SEEN) ||
         (options.gc && lang_GNU_C());
  return seen;
}

void note_roots() {
  note_fact(ROOTS_SEEN);
}

bool unit_has_roots() {
  static const bool seen = is_fact(ROOTS_SEEN);
  return seen;
}

bool can_be_reference(const_tree type) {
  if (POINTER_TYPE_P(type) ? FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))
                           : TREE_CODE(type) != INTEGER_TYPE)
    return false;
  return TYPE_PRECISION(type) == TYPE_PRECISION(ptr_type_node);
}

std::string hook_set_of(const_tree slot_type) {
  if (is_buffer_slot(slot_type))
    return BUFFER_SET;
  const char *name = annotation_argument(reference_annotation(slot_type), 0);
  return name ? name : "default";
}

bool is_object_type(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type))
    return false;
  if (annotation(TYPE_MAIN_VARIANT(type), ATTR_OBJECT))
    return true;
  tree first = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE;
  return first && is_object_type(TREE_TYPE(first));
}

bool is_state_pointer(tree type) {
  return POINTER_TYPE_P(type) && annotation(TYPE_MAIN_VARIANT(TREE_TYPE(type)), ATTR_STATE);
}

bool is_roots_type(tree type) {
  type = strip_array_types(type);
  return RECORD_OR_UNION_TYPE_P(type) && annotation(TYPE_MAIN_VARIANT(type), ATTR_ROOTS);
}

bool holds_roots(tree type) {
  type = strip_array_types(type);
  for (tree member : members_of(type))
    if (holds_roots(TREE_TYPE(member)))
      return true;
  return is_roots_type(type);
}

std::string roots_symbol(tree type) {
  std::string symbol = "g1wb_has_roots_";
  for (const char *letter = IDENTIFIER_POINTER(TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type))); *letter;
       letter++)
    symbol += ISIDNUM(*letter) ? *letter : '_';
  return symbol;
}

tree enclosing_object(tree lvalue) {
  tree object = NULL_TREE;
  while (handled_component_p(lvalue))
    if (is_object_type(TREE_TYPE(lvalue = TREE_OPERAND(lvalue, 0))))
      object = lvalue;
  return object;
}

bool is_member_of_roots(tree lvalue) {
  for (; handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0))
    if (TREE_CODE(lvalue) == COMPONENT_REF && is_roots_type(TREE_TYPE(TREE_OPERAND(lvalue, 0))))
      return true;
  return false;
}

bool is_hook(const_tree function) {
  return annotation(function, ATTR_HOOK) || annotation(function, ATTR_FALLBACK);
}

bool has_barriers_off(const_tree function) {
  return annotation(function, ATTR_NO_BARRIER) || is_hook(function);
}

bool is_macro_temporary(const_tree variable) {
  const char *name = name_of(variable);
  return has_prefix(name, "__atomic_") || strcmp(name, "g1wb_value_") == 0 ||
         strcmp(name, "g1wb_raw_") == 0;
}

} // namespace g1wb
