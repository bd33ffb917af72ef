/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "annotations.h"

#include "arguments.h"
#include "hooks.h"

namespace g1wb {

namespace {

/* A flag that is an identifier is saved in a precompiled header, where no handler runs again. */
const char REFERENCE_SEEN[] = "g1wb: a reference was declared";

bool refuse_other_languages() {
  if (!lang_GNU_C())
    error("g1wb: annotations are supported in C only, and this is %s", lang_hooks.name);
  return !lang_GNU_C();
}

bool arguments_are_strings(tree arguments) {
  for (; arguments; arguments = TREE_CHAIN(arguments))
    if (TREE_CODE(TREE_VALUE(arguments)) != STRING_CST) {
      error("g1wb: the name of a hook set or role must be a string");
      return false;
    }
  return true;
}

/* TYPE with ATTRIBUTE on it, or on its elements if it is an array. */
tree annotate(tree type, tree attribute) {
  if (TREE_CODE(type) != ARRAY_TYPE)
    return build_type_attribute_variant(
        type, tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), TYPE_ATTRIBUTES(type)));
  return build_array_type(annotate(TREE_TYPE(type), attribute), TYPE_DOMAIN(type));
}

/* `G1WB_REF T **p` and `uintptr_t G1WB_REF *p` annotate p, and the slots at *p stay plain. */
void warn_of_wrong_level(location_t location, tree type) {
  if (!POINTER_TYPE_P(type))
    return;
  tree pointee = strip_array_types(TREE_TYPE(type));
  if (!can_be_reference(pointee) || annotation(pointee, ATTR_REF))
    return;
  auto_diagnostic_group group;
  if (warning_at(location, 0,
                 "g1wb: %<G1WB_REF%> here annotates the outer pointer %qT, not the %qT that it "
                 "points to",
                 type, pointee))
    inform(location, "to annotate the slots, make a typedef of the annotated type and point to "
                     "that; to annotate the pointer, write %<G1WB_REF%> right after its %<*%>");
}

tree handle_ref(tree *node, tree name, tree arguments, int flags, bool *no_add) {
  *no_add = true;
  tree decl = DECL_P(*node) ? *node : NULL_TREE;
  tree *type = decl ? &TREE_TYPE(decl) : node;
  if (*type == error_mark_node || refuse_other_languages() || !arguments_are_strings(arguments))
    return NULL_TREE;

  location_t location = user_location(decl ? DECL_SOURCE_LOCATION(decl) : input_location);
  bool is_function = decl && TREE_CODE(decl) == FUNCTION_DECL;
  tree slot = is_function ? TREE_TYPE(*type) : strip_array_types(*type);
  if (!can_be_reference(slot)) {
    error_at(location, "g1wb: %qT cannot be a reference", slot);
    inform(location, "%<G1WB_REF%> needs a data pointer, or an integer type of the same size");
    return NULL_TREE;
  }
  /* These flags say that it stands inside a declarator, right after its `*`. */
  if (decl || !(flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_ARRAY_NEXT | ATTR_FLAG_FUNCTION_NEXT)))
    warn_of_wrong_level(location, slot);

  get_identifier(REFERENCE_SEEN);
  tree attribute = build_tree_list(name, arguments);
  if (is_function)
    *type = build_type_attribute_variant(
        build_function_type(annotate(slot, attribute), TYPE_ARG_TYPES(*type)),
        TYPE_ATTRIBUTES(*type));
  else
    *type = annotate(*type, attribute);
  *no_add = !decl || is_function; /* for check_annotation_kept */
  return NULL_TREE;
}

tree handle_object(tree *node, tree, tree, int flags, bool *no_add) {
  *no_add = !RECORD_OR_UNION_TYPE_P(*node) || !(flags & ATTR_FLAG_TYPE_IN_PLACE);
  if (*no_add)
    error("g1wb: %<G1WB_OBJECT%> belongs right after %<struct%> or %<union%>, in its definition");
  return NULL_TREE;
}

tree handle_function(tree *node, tree name, tree arguments, int, bool *no_add) {
  *no_add = true;
  if (refuse_other_languages() || !arguments_are_strings(arguments))
    return NULL_TREE;
  tree decl = *node;
  if (TREE_CODE(decl) != FUNCTION_DECL) {
    error("g1wb: %qE applies only to functions, and stands before the return type", name);
    return NULL_TREE;
  }
  location_t location = DECL_SOURCE_LOCATION(decl);
  if (is_attribute_p(ATTR_YOUNG_ALLOC, name) && !can_be_reference(TREE_TYPE(TREE_TYPE(decl)))) {
    error_at(location, "g1wb: %<G1WB_YOUNG_ALLOC%> function %qD returns no reference", decl);
    return NULL_TREE;
  }
  if (is_attribute_p(ATTR_HOOK, name) &&
      !check_hook_role(location, TREE_STRING_POINTER(TREE_VALUE(TREE_CHAIN(arguments)))))
    return NULL_TREE;
  if (is_attribute_p(ATTR_HOOK, name) && barrier_uses_cards())
    warning_at(location, 0,
               "g1wb: hook %qD will not run without %<-fplugin-arg-g1wb-barrier=hook%>", decl);
  *no_add = false;
  return NULL_TREE;
}

/* The name, the least and most arguments, four flags (decl, type, function type, identity). */
const attribute_spec specs[] = {
    {ATTR_REF, 0, 1, false, false, false, false, handle_ref, NULL},
    {ATTR_OBJECT, 0, 0, false, true, false, false, handle_object, NULL},
    {ATTR_RAW, 0, 0, true, false, false, false, NULL, NULL},
    {ATTR_NO_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_FORBID_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_YOUNG_ALLOC, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_NO_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_HOOK, 2, 2, false, false, false, false, handle_function, NULL},
};

/* After an error, a member may have no type or position. */
bool is_laid_out(tree field) {
  return TREE_CODE(field) == FIELD_DECL && !error_operand_p(field) && DECL_FIELD_OFFSET(field);
}

/* Whether TYPE is a G1WB_OBJECT, or begins with one. */
bool begins_with_object(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type))
    return false;
  if (annotation(TYPE_MAIN_VARIANT(type), ATTR_OBJECT))
    return true;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (is_laid_out(field) && integer_zerop(byte_position(field)) &&
        begins_with_object(TREE_TYPE(field)))
      return true;
  return false;
}

} // namespace

void register_annotations(void *, void *) {
  for (const attribute_spec &spec : specs)
    register_attribute(&spec);
}

const char *annotation_argument(tree attribute, int index) {
  tree argument = attribute ? chain_index(index, TREE_VALUE(attribute)) : NULL_TREE;
  return argument ? TREE_STRING_POINTER(TREE_VALUE(argument)) : NULL;
}

bool unit_has_references() {
  static bool seen;
  seen = seen || options.tag != TAG_ANNOTATED || maybe_get_identifier(REFERENCE_SEEN);
  return seen;
}

bool can_be_reference(const_tree type) {
  if (POINTER_TYPE_P(type) ? FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))
                           : TREE_CODE(type) != INTEGER_TYPE)
    return false;
  return TYPE_PRECISION(type) == TYPE_PRECISION(ptr_type_node);
}

void check_annotation_kept(tree decl) {
  if (annotation(decl, ATTR_REF) && !error_operand_p(decl) &&
      !annotation(strip_array_types(TREE_TYPE(decl)), ATTR_REF))
    error_at(
        DECL_SOURCE_LOCATION(decl),
        "g1wb: another attribute has replaced the annotated type of %qD; annotate a typedef of "
        "the final type",
        decl);
}

void check_annotated_members(void *event_data, void *) {
  tree type = static_cast<tree>(event_data);
  if (!type || !RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type) || !unit_has_references())
    return;
  static std::set<unsigned> checked; /* GCC announces a type at each mention */
  if (!checked.insert(TYPE_UID(type)).second)
    return;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (!is_laid_out(field))
      continue;
    location_t location = DECL_SOURCE_LOCATION(field);
    tree member = TREE_TYPE(field);
    if (DECL_BIT_FIELD_TYPE(field) &&
        (annotation(member, ATTR_REF) || annotation(DECL_BIT_FIELD_TYPE(field), ATTR_REF)))
      error_at(location, "g1wb: bit-field %qD cannot be a reference", field);
    else if (TYPE_REVERSE_STORAGE_ORDER(type) && INTEGRAL_TYPE_P(strip_array_types(member)) &&
             annotation(strip_array_types(member), ATTR_REF))
      error_at(location, "g1wb: %qD is stored in reverse byte order and cannot be a reference",
               field);
    else if (begins_with_object(strip_array_types(member)) &&
             (TREE_CODE(member) == ARRAY_TYPE || !integer_zerop(byte_position(field))))
      error_at(location, "g1wb: %qD puts a %<G1WB_OBJECT%> inside another object, not at its start",
               field);
    else
      check_annotation_kept(field);
  }
}

} // namespace g1wb
