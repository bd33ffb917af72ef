/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The handlers that GCC calls for each use of an attribute, as it is parsed. */
#include "types/attributes.h"

#include "base/arguments.h"
#include "types/annotations.h"
#include "types/hook-table.h"

namespace g1wb {

namespace {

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

void contradict(location_t location, const char *one, const char *other, const char *way_out) {
  auto_diagnostic_group group;
  error_at(location, "g1wb: %qs contradicts %qs", macro_name(one).c_str(),
           macro_name(other).c_str());
  inform(location, "keep one of them: %s", way_out);
}

/* `G1WB_REF T **p` and `uintptr_t G1WB_REF *p` annotate p, and the slots at *p stay plain. */
void warn_of_wrong_level(location_t location, tree type) {
  if (!POINTER_TYPE_P(type))
    return;
  tree pointee = strip_array_types(TREE_TYPE(type));
  if (!can_be_reference(pointee) || reference_annotation(pointee))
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
  if (!check_no_contradiction(location, slot, name))
    return NULL_TREE;
  /* These flags mean that it follows a `*`, as in `T **G1WB_REF p`, so its level is deliberate. */
  if (decl || !(flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_ARRAY_NEXT | ATTR_FLAG_FUNCTION_NEXT)))
    warn_of_wrong_level(location, slot);

  note_references();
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

bool is_struct_definition(tree node, int flags) {
  return RECORD_OR_UNION_TYPE_P(node) && flags & ATTR_FLAG_TYPE_IN_PLACE;
}

tree handle_struct(tree *node, tree name, tree, int flags, bool *no_add) {
  *no_add = true;
  if (!is_struct_definition(*node, flags))
    error("g1wb: %qs belongs right after %<struct%> or %<union%>, in its definition%s",
          macro_name(IDENTIFIER_POINTER(name)).c_str(),
          is_attribute_p(ATTR_ROOTS, name) ? ", or on a pointer member or parameter" : "");
  else
    *no_add = !check_no_contradiction(user_location(input_location), *node, name);
  return NULL_TREE;
}

/* G1WB_OWNED, G1WB_BORROWED and G1WB_ROOTS say where a pointer leads. */
tree handle_pointer(tree *node, tree name, tree, int, bool *no_add) {
  *no_add = true;
  tree decl = DECL_P(*node) ? *node : NULL_TREE;
  tree *type = decl ? &TREE_TYPE(decl) : node;
  if (*type == error_mark_node || refuse_other_languages())
    return NULL_TREE;
  location_t location = user_location(decl ? DECL_SOURCE_LOCATION(decl) : input_location);
  tree pointer = strip_array_types(*type);
  if (!can_be_reference(pointer)) {
    error_at(location, "g1wb: %qs needs a data pointer, and this is %qT",
             macro_name(IDENTIFIER_POINTER(name)).c_str(), pointer);
  } else if (check_no_contradiction(location, pointer, name)) {
    *type = annotate(*type, build_tree_list(name, NULL_TREE));
  }
  return NULL_TREE;
}

tree handle_roots(tree *node, tree name, tree arguments, int flags, bool *no_add) {
  tree type = strip_array_types(DECL_P(*node) ? TREE_TYPE(*node) : *node);
  note_roots();
  return (POINTER_TYPE_P(type) ? handle_pointer : handle_struct)(node, name, arguments, flags,
                                                                 no_add);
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
  bool is_young = is_attribute_p(ATTR_YOUNG_ALLOC, name);
  if (is_young || is_attribute_p(ATTR_BUFFER_ALLOC, name)) {
    if (!can_be_reference(TREE_TYPE(TREE_TYPE(decl)))) {
      error_at(location, "g1wb: %qs function %qD returns no %s",
               macro_name(IDENTIFIER_POINTER(name)).c_str(), decl,
               is_young ? "reference" : "pointer");
      return NULL_TREE;
    }
    if (annotation(decl, is_young ? ATTR_BUFFER_ALLOC : ATTR_YOUNG_ALLOC)) {
      contradict(location, ATTR_YOUNG_ALLOC, ATTR_BUFFER_ALLOC,
                 "the first is for collected objects, and the second for memory that they own");
      return NULL_TREE;
    }
  }
  bool declares_hook = is_attribute_p(ATTR_HOOK, name) || is_attribute_p(ATTR_FALLBACK, name);
  if (declares_hook && !check_hook_role(location, build_tree_list(name, arguments)))
    return NULL_TREE;
  /* The checker's description may have hooks too, for the builds that insert barriers. */
  bool is_for_other_builds =
      options.description && strcmp(DECL_SOURCE_FILE(decl), options.description) == 0;
  if (declares_hook && !chosen_barrier().calls_hooks() && !chosen_barrier().is_off() &&
      !is_for_other_builds)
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
    {ATTR_STATE, 0, 0, false, true, false, false, handle_struct, NULL},
    {ATTR_ROOTS, 0, 0, false, false, false, false, handle_roots, NULL},
    {ATTR_OWNED, 0, 0, false, false, false, false, handle_pointer, NULL},
    {ATTR_BORROWED, 0, 0, false, false, false, false, handle_pointer, NULL},
    {ATTR_RAW, 0, 0, true, false, false, false, NULL, NULL},
    {ATTR_NO_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_FORBID_BARRIER, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_YOUNG_ALLOC, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_BUFFER_ALLOC, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_NO_EARLYRET, 0, 0, false, false, false, false, handle_function, NULL},
    {ATTR_HOOK, 2, 2, false, false, false, false, handle_function, NULL},
    {ATTR_FALLBACK, 2, 2, false, false, false, false, handle_function, NULL},
};

/* Registered only so that <g1wb/annotations.h> can test `__has_attribute(g1wb_hook_mode)`. */
const attribute_spec hook_mode = {"g1wb_hook_mode", 0, 0, false, false, false, false, NULL, NULL};

/* The same for <g1wb/gc.h>. */
const attribute_spec plain_mode = {"g1wb_plain_mode", 0, 0, false, false, false, false, NULL, NULL};

} // namespace

bool check_no_contradiction(location_t location, tree type, tree name) {
  auto is_other = [&](const char *attribute) {
    bool is_there =
        attribute == ATTR_REF ? reference_annotation(type) : annotation(type, attribute);
    return is_there && !is_attribute_p(attribute, name);
  };
  if (RECORD_OR_UNION_TYPE_P(type)) {
    for (const char *attribute : {ATTR_OBJECT, ATTR_ROOTS})
      if (is_other(attribute) && !is_attribute_p(ATTR_STATE, name)) {
        contradict(location, IDENTIFIER_POINTER(name), attribute,
                   "a collected object is never scanned as roots");
        return false;
      }
    return true;
  }
  for (const char *attribute : {ATTR_REF, ATTR_OWNED, ATTR_ROOTS, ATTR_BORROWED})
    if (is_other(attribute)) {
      contradict(location, IDENTIFIER_POINTER(name), attribute,
                 "a pointer leads to a collected object (G1WB_REF), to a buffer of its holder "
                 "(G1WB_OWNED), to roots (G1WB_ROOTS), or to other memory (G1WB_BORROWED)");
      return false;
    }
  return true;
}

void register_annotations(void *, void *) {
  for (const attribute_spec &spec : specs)
    register_attribute(&spec);
  if (chosen_barrier().calls_hooks())
    register_attribute(&hook_mode);
  if (options.gc == GC_PLAIN)
    register_attribute(&plain_mode);
}

} // namespace g1wb
