/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Registers the attributes with GCC, and checks each use of one as it is parsed. */
#include "types/annotations.h"

#include "base/arguments.h"
#include "base/unit-facts.h"

namespace g1wb {

namespace {

const char REFERENCE_SEEN[] = "a reference was declared";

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
  /* With one of these flags it stands right after a `*`, as in `T **G1WB_REF p`, and is
     meant so. */
  if (decl || !(flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_ARRAY_NEXT | ATTR_FLAG_FUNCTION_NEXT)))
    warn_of_wrong_level(location, slot);

  note_fact(REFERENCE_SEEN);
  tree attribute = build_tree_list(name, arguments);
  if (is_function)
    *type = build_type_attribute_variant(
        build_function_type(annotate(slot, attribute), TYPE_ARG_TYPES(*type)),
        TYPE_ATTRIBUTES(*type));
  else
    *type = annotate(*type, attribute);
  /* The declaration keeps a copy. `__attribute__((mode))` may yet replace the type, and
     front/declarations then restores the annotation from that copy. */
  *no_add = !decl || is_function;
  return NULL_TREE;
}

tree handle_struct(tree *node, tree name, tree, int flags, bool *no_add) {
  *no_add = !RECORD_OR_UNION_TYPE_P(*node) || !(flags & ATTR_FLAG_TYPE_IN_PLACE);
  if (*no_add)
    error("g1wb: %qs belongs right after %<struct%> or %<union%>, in its definition",
          is_attribute_p(ATTR_ROOTS, name) ? "G1WB_ROOTS" : "G1WB_OBJECT");
  return NULL_TREE;
}

bool check_hook_role(location_t location, const char *role) {
  for (const char *name : HOOK_ROLE_NAMES)
    if (strcmp(name, role) == 0)
      return true;
  error_at(location,
           "g1wb: %qs is not a role; use %<before%>, %<after%>, %<before_range%>, "
           "%<after_range%> or %<owner%>",
           role);
  return false;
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
  if (is_attribute_p(ATTR_HOOK, name) && !chosen_barrier().calls_hooks() &&
      !chosen_barrier().is_off())
    warning_at(location, 0,
               "g1wb: hook %qD will not run without %<-fplugin-arg-g1wb-barrier=hook%>", decl);
  *no_add = false;
  return NULL_TREE;
}

/* The name; the least and most arguments; whether it needs a declaration, a type or a function
   type; whether it makes a distinct type; the handler. */
const attribute_spec specs[] = {
    {ATTR_REF, 0, 1, false, false, false, false, handle_ref, NULL},
    {ATTR_OBJECT, 0, 0, false, true, false, false, handle_struct, NULL},
    {ATTR_ROOTS, 0, 0, false, true, false, false, handle_struct, NULL},
    {ATTR_RAW, 0, 0, true, false, false, false, NULL, NULL},
    {ATTR_NO_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_FORBID_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_YOUNG_ALLOC, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_NO_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_HOOK, 2, 2, false, false, false, false, handle_function, NULL},
};

/* No declaration has this one. <g1wb/annotations.h> tests `__has_attribute(g1wb_hook_mode)`. */
const attribute_spec hook_mode = {"g1wb_hook_mode", 0, 0, false, false, false, false, NULL, NULL};

} // namespace

void register_annotations(void *, void *) {
  for (const attribute_spec &spec : specs)
    register_attribute(&spec);
  if (chosen_barrier().calls_hooks())
    register_attribute(&hook_mode);
}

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

bool is_slot_type(const_tree type) {
  if (annotation(type, ATTR_REF))
    return !VECTOR_TYPE_P(type);
  return options.tag != TAG_ANNOTATED && can_be_reference(type) &&
         (POINTER_TYPE_P(type) || options.tag == TAG_WORDS);
}

bool slots_need_annotation() {
  return options.tag == TAG_ANNOTATED;
}

bool unit_has_references() {
  static bool seen;
  seen = seen || !slots_need_annotation() || is_fact(REFERENCE_SEEN);
  return seen;
}

bool can_be_reference(const_tree type) {
  if (POINTER_TYPE_P(type) ? FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))
                           : TREE_CODE(type) != INTEGER_TYPE)
    return false;
  return TYPE_PRECISION(type) == TYPE_PRECISION(ptr_type_node);
}

std::string hook_set_of(const_tree slot_type) {
  const char *name = annotation_argument(annotation(slot_type, ATTR_REF), 0);
  return name ? name : "default";
}

bool is_roots_type(tree type) {
  return annotation(TYPE_MAIN_VARIANT(strip_array_types(type)), ATTR_ROOTS);
}

bool is_member_of_roots(tree lvalue) {
  for (; handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0))
    if (TREE_CODE(lvalue) == COMPONENT_REF && is_roots_type(TREE_TYPE(TREE_OPERAND(lvalue, 0))))
      return true;
  return false;
}

bool has_barriers_off(const_tree function) {
  return annotation(function, ATTR_NO_BARRIER) || annotation(function, ATTR_HOOK);
}

bool is_macro_temporary(const_tree variable) {
  const char *name = name_of(variable);
  return has_prefix(name, "__atomic_") || strcmp(name, "g1wb_value_") == 0 ||
         strcmp(name, "g1wb_raw_") == 0;
}

} // namespace g1wb
