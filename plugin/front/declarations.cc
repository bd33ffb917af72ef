/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Restores an annotation that GCC would drop, and warns where one cannot have its effect. */
#include "front/declarations.h"

#include "base/unit-facts.h"
#include "base/walks.h"
#include "front/declarator-text.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* Installed headers declare types too, so these warnings are also given in system headers. */
void warn(tree decl, const char *message, const char *advice) {
  system_header_warnings shown;
  auto_diagnostic_group group;
  location_t location = DECL_SOURCE_LOCATION(decl);
  if (warning_at(location, 0, "g1wb: %qD %s", decl, message))
    inform(location, "%s", advice);
}

tree slot_annotation(tree type) {
  return reference_annotation(strip_array_types(type));
}

const char BEFORE_MODE[] = "g1wb before mode";
void (*target_insert_attributes)(tree, tree *);

/* GCC calls this before it applies a declaration's ATTRIBUTES. In `ref x __attribute__((mode(DI)))`
   the annotation comes from the typedef, and this is the last moment at which it can be seen. */
void on_attributes(tree decl, tree *attributes) {
  tree annotated = DECL_P(decl) && lookup_attribute("mode", *attributes) && TYPE_P(TREE_TYPE(decl))
                       ? slot_annotation(TREE_TYPE(decl))
                       : NULL_TREE;
  if (annotated)
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(BEFORE_MODE),
                                      build_tree_list(NULL_TREE, annotated), DECL_ATTRIBUTES(decl));
  target_insert_attributes(decl, attributes);
}

/* In `typedef long G1WB_REF __attribute__((mode(pointer))) word`, `mode` makes a new type. */
void restore_annotation(tree decl) {
  tree attribute = annotation(decl, ATTR_REF);
  tree type = TREE_TYPE(decl);
  if (tree inherited = annotation(decl, BEFORE_MODE)) { /* a narrower mode makes a plain number */
    attribute = attribute || !can_be_reference(strip_array_types(type))
                    ? attribute
                    : TREE_VALUE(TREE_VALUE(inherited));
    DECL_ATTRIBUTES(decl) = remove_attribute(BEFORE_MODE, DECL_ATTRIBUTES(decl));
  }
  if (!attribute || slot_annotation(type))
    return;
  if (can_be_reference(strip_array_types(type)))
    TREE_TYPE(decl) = annotate(type, attribute);
  else
    error_at(DECL_SOURCE_LOCATION(decl), "g1wb: %qT, the type of %qD, cannot be a reference", type,
             decl);
}

/* Whether KEPT lacks an annotation that the compatible type STATED has, at any depth. */
bool lacks_annotation(tree kept, tree stated) {
  if (annotation(stated, ATTR_REF) &&
      (!annotation(kept, ATTR_REF) || hook_set_of(kept) != hook_set_of(stated)))
    return true;
  return (POINTER_TYPE_P(kept) || TREE_CODE(kept) == ARRAY_TYPE) &&
         TREE_CODE(kept) == TREE_CODE(stated) &&
         lacks_annotation(TREE_TYPE(kept), TREE_TYPE(stated));
}

tree (*target_merge_attributes)(tree, tree);

/* The typedef that is being repeated, and the type that it should end up with. */
std::pair<tree, tree> repeated_typedef;

/* GCC calls this to merge a declaration into an EARLIER one; nothing else shows both their types.
   Variables and functions end up with the annotations of both. A typedef keeps its first type, as
   in `typedef T *ref; typedef T *G1WB_REF ref;`. */
tree on_redeclaration(tree earlier, tree decl) {
  tree kept = TREE_TYPE(earlier), stated = TREE_TYPE(decl);
  bool is_function = TREE_CODE(decl) == FUNCTION_DECL;
  if (is_function && POINTER_TYPE_P(TREE_TYPE(kept)) && POINTER_TYPE_P(TREE_TYPE(stated))) {
    kept = TREE_TYPE(TREE_TYPE(kept)); /* a result is no slot, but what it points to may be */
    stated = TREE_TYPE(TREE_TYPE(stated));
  }
  if (unit_has_references() && TYPE_P(kept) && TYPE_P(stated) && lacks_annotation(kept, stated)) {
    if (TREE_USED(earlier)) /* as a typedef always is, since the lexer has just looked it up */
      warn(decl, "was declared before without this annotation, so earlier uses may get no barrier",
           "annotate its first declaration too");
    if (TREE_CODE(decl) == TYPE_DECL)
      repeated_typedef = {earlier, stated};
  }
  return target_merge_attributes(earlier, decl);
}

void mend_repeated_typedef(tree decl) {
  if (decl != repeated_typedef.first)
    return;
  DECL_ORIGINAL_TYPE(decl) = std::exchange(repeated_typedef, {}).second;
  tree merged = TREE_TYPE(decl);
  TREE_TYPE(decl) = build_variant_type_copy(DECL_ORIGINAL_TYPE(decl));
  SET_TYPE_ALIGN(TREE_TYPE(decl), TYPE_ALIGN(merged));
  TYPE_USER_ALIGN(TREE_TYPE(decl)) = TYPE_USER_ALIGN(merged);
  TYPE_NAME(TREE_TYPE(decl)) = decl;
}

/* A number that is equal for declarators which look alike, as `*a` and `*b[4]` do in `T *a,
 *b[4];`. It is 0 for one that cannot be a reference. */
unsigned declarator_kind(tree decl) {
  tree type = strip_array_types(TREE_TYPE(decl));
  if (!can_be_reference(type))
    return 0;
  return POINTER_TYPE_P(type) ? TYPE_UID(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : UINT_MAX;
}

/* In `struct tree *G1WB_REF left, *right;` only `left` is annotated. */
class declarator_list {
public:
  void check_next(tree decl) {
    unsigned kind = declarator_kind(decl);
    if (slot_annotation(TREE_TYPE(decl))) {
      m_annotated_kind = kind;
    } else if (m_annotated_kind && !follows_comma(decl)) {
      m_annotated_kind = 0;
    } else if (kind && kind == m_annotated_kind &&
               !is_slot_type(strip_array_types(TREE_TYPE(decl)))) {
      warn(decl, "is no reference: the annotation of the declarator before it does not reach it",
           "annotate it too, or use a typedef; if it is meant to be plain, declare it by itself");
    }
  }

private:
  unsigned m_annotated_kind = 0;
};

/* Whether TYPE is a G1WB_OBJECT, or begins with one. */
bool begins_with_object(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type))
    return false;
  if (annotation(TYPE_MAIN_VARIANT(type), ATTR_OBJECT))
    return true;
  for (tree field : members_of(type))
    if (integer_zerop(byte_position(field)) && begins_with_object(TREE_TYPE(field)))
      return true;
  return false;
}

/* `VALUE kind : 8` is a number. From this width on, a bit-field may be a compressed reference. */
const unsigned NARROWEST_REFERENCE_BITS = 32;

void check_member(tree record, tree field) {
  tree type = TREE_TYPE(field);
  if (tree declared = DECL_BIT_FIELD_TYPE(field)) {
    if (annotation(declared, ATTR_REF) &&
        tree_to_uhwi(DECL_SIZE(field)) >= NARROWEST_REFERENCE_BITS)
      warn(field, "is a bit-field, and gets no barrier",
           "make it a whole word; if it holds no reference, give it a plain type");
    return;
  }
  restore_annotation(field);
  if (TYPE_REVERSE_STORAGE_ORDER(record) && INTEGRAL_TYPE_P(strip_array_types(type)) &&
      slot_annotation(type))
    warn(field, "is stored in reverse byte order, so its barrier may misread it",
         "store references in the machine's order; if it holds none, give it a plain type");
}

/* The annotations at each level of TYPE, as a text to compare: "-" for `T *`, and "-default-" for
   `T *G1WB_REF *`. */
std::string annotations_in(tree type) {
  std::string own = annotation(type, ATTR_REF) ? hook_set_of(type) : "";
  bool is_derived = POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE;
  return is_derived ? own + "-" + annotations_in(TREE_TYPE(type)) : own;
}

/* In C23, `struct s { T *p; }; struct s { T *G1WB_REF p; };` are one type, and which member a store
   gets depends on where its pointer was declared. */
void check_repeated_record(tree type) {
  tree tag = TYPE_IDENTIFIER(type);
  if (!tag || TREE_CODE(TYPE_NAME(type)) != IDENTIFIER_NODE)
    return;
  std::string definition = std::string("struct ") + IDENTIFIER_POINTER(tag);
  for (tree field : members_of(type))
    definition += std::string(" ") + name_of(field);
  bool repeated = is_fact(definition);
  note_fact(definition);
  for (tree field : members_of(type)) {
    std::string member =
        definition + ": " + name_of(field) + " " + annotations_in(TREE_TYPE(field));
    if (repeated && unit_has_references() && !is_fact(member))
      warn(field, "is annotated differently in an earlier definition of its type",
           "annotate every definition alike");
    note_fact(member);
  }
}

} // namespace

void watch_declarations() {
  target_insert_attributes = std::exchange(targetm.insert_attributes, on_attributes);
  target_merge_attributes = std::exchange(targetm.merge_decl_attributes, on_redeclaration);
}

void check_declaration(tree decl) {
  if (!unit_has_references() || error_operand_p(decl) ||
      !(VAR_P(decl) || TREE_CODE(decl) == TYPE_DECL))
    return;
  mend_repeated_typedef(decl);
  restore_annotation(decl);
  static declarator_list latest;
  if (!auto_var_p(decl)) /* those get no barrier anyway */
    latest.check_next(decl);
}

void check_record(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type) ||
      !(unit_has_references() || structs_may_repeat()))
    return;
  static std::set<unsigned> checked;
  if (!checked.insert(TYPE_UID(type)).second)
    return;
  if (structs_may_repeat())
    check_repeated_record(type);
  if (!unit_has_references())
    return;
  declarator_list members;
  for (tree field : members_of(type)) {
    check_member(type, field);
    if (!DECL_BIT_FIELD_TYPE(field))
      members.check_next(field);
  }
  check_layout(type);
}

static bool are_heap_pages_allowed;

void allow_heap_pages() {
  are_heap_pages_allowed = true;
}

void check_layout(tree type) {
  for (tree field : members_of(type))
    if (begins_with_object(strip_array_types(TREE_TYPE(field))) &&
        (TREE_CODE(TREE_TYPE(field)) == ARRAY_TYPE || !integer_zerop(byte_position(field))) &&
        !are_heap_pages_allowed) {
      auto_diagnostic_group group;
      error_at(DECL_SOURCE_LOCATION(field),
               "g1wb: %qD puts a %<G1WB_OBJECT%> inside another object, not at its start", field);
      inform(DECL_SOURCE_LOCATION(field),
             "if this is a page of the heap, declare the member as bytes; otherwise annotate only "
             "the outer struct");
    }
  if (!seen_error() && layout_of(type).packed)
    note_misaligned_slots();
}

} // namespace g1wb
