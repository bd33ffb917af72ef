/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks names up in the C front end's file scope, and changes what it finds in place. */
#include "front/named-targets.h"

#include "base/walks.h"
#include "types/attributes.h"
#include "types/description.h"
#include "types/hook-table.h"
#include "types/slots.h"

/* Of the C front end. The link-time optimiser has neither. */
extern tree identifier_global_value(tree) __attribute__((weak));
extern tree identifier_global_tag(tree) __attribute__((weak));

namespace g1wb {

namespace {

struct type_name {
  tree_code tag_kind; /* ERROR_MARK for a typedef */
  std::string identifier;
  bool is_pointer;
};

type_name parse_type_name(std::string text) {
  type_name name = {has_prefix(text.c_str(), "struct ")  ? RECORD_TYPE
                    : has_prefix(text.c_str(), "union ") ? UNION_TYPE
                                                         : ERROR_MARK,
                    "", !text.empty() && text.back() == '*'};
  text.erase(0, name.tag_kind ? text.find(' ') + 1 : 0);
  text.resize(text.size() - name.is_pointer);
  name.identifier = text.substr(0, text.find_last_not_of(' ') + 1);
  return name;
}

tree look_up(const std::string &name, tree_code code) {
  tree identifier = maybe_get_identifier(name.c_str());
  bool is_tag = code == RECORD_TYPE || code == UNION_TYPE;
  tree found = !identifier ? NULL_TREE
                           : (is_tag ? identifier_global_tag : identifier_global_value)(identifier);
  return found && TREE_CODE(found) == code && TREE_TYPE(found) != error_mark_node ? found
                                                                                  : NULL_TREE;
}

/* The type that NAME spells, leaving out any `*`. Null if it is not declared. */
tree look_up_type(const type_name &name) {
  tree found = look_up(name.identifier, name.tag_kind ? name.tag_kind : TYPE_DECL);
  return found && DECL_P(found) ? TREE_TYPE(found) : found;
}

/* PATH is "items" or "as.heap.items". Members without a name are searched too. */
tree find_member(tree type, const std::string &path) {
  size_t dot = path.find('.');
  type = strip_array_types(type);
  for (tree field : members_of(type)) {
    if (path.substr(0, dot) == name_of(field))
      return dot == std::string::npos ? field : find_member(TREE_TYPE(field), path.substr(dot + 1));
    if (tree inner = DECL_NAME(field) ? NULL_TREE : find_member(TREE_TYPE(field), path))
      return inner;
  }
  return NULL_TREE;
}

bool is_one_of(tree attribute, std::initializer_list<const char *> names) {
  return std::any_of(names.begin(), names.end(), [&](const char *name) {
    return is_attribute_p(name, TREE_PURPOSE(attribute));
  });
}

bool check_applies(const named_annotation &named, tree attribute, const char *what,
                   std::initializer_list<const char *> names) {
  if (!is_one_of(attribute, names))
    error_at(named.location, "g1wb: %qs does not apply to %s",
             macro_name(IDENTIFIER_POINTER(TREE_PURPOSE(attribute))).c_str(), what);
  return is_one_of(attribute, names);
}

/* OWN is the G1WB_REF that the same thing has already, if it has one. */
bool check_one_set(const named_annotation &named, tree own, tree attribute) {
  auto set_of = [](tree one) {
    return annotation_argument(one, 0) ? annotation_argument(one, 0) : "default";
  };
  if (!own || !is_one_of(attribute, {ATTR_REF}) || strcmp(set_of(own), set_of(attribute)) == 0)
    return true;
  error_at(named.location,
           "g1wb: this puts a reference of the hook set %qs into the set %qs too; keep one of them",
           set_of(own), set_of(attribute));
  return false;
}

void add_in_place(tree type, tree attribute) {
  TYPE_ATTRIBUTES(type) =
      tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), TYPE_ATTRIBUTES(type));
}

void annotate_struct(const named_annotation &named, tree type, tree attribute) {
  if (!check_applies(named, attribute, "a struct; name a pointer to it, or one of its members",
                     {ATTR_OBJECT, ATTR_ROOTS, ATTR_STATE}) ||
      !check_no_contradiction(named.location, TYPE_MAIN_VARIANT(type), TREE_PURPOSE(attribute)))
    return;
  for (tree variant = TYPE_MAIN_VARIANT(type); variant; variant = TYPE_NEXT_VARIANT(variant))
    add_in_place(variant, attribute);
}

void annotate_pointers_to(const named_annotation &named, tree type, tree attribute) {
  tree declaration =
      RECORD_OR_UNION_TYPE_P(type) ? TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
  if (!declaration) {
    error_at(named.location,
             "g1wb: %qs is no pointer to a struct; name its typedef, or the members that have it",
             named.name.c_str());
  } else if (check_applies(named, attribute,
                           "every pointer to a struct; name the members that have it",
                           {ATTR_REF}) &&
             check_one_set(named, reference_annotation(build_pointer_type(type)), attribute)) {
    note_references();
    DECL_ATTRIBUTES(declaration) =
        tree_cons(get_identifier(NOTE_POINTERS), build_tree_list(NULL_TREE, attribute),
                  DECL_ATTRIBUTES(declaration));
  }
}

bool is_spelled_with(tree type, tree typedef_decl) {
  for (; typedef_variant_p(type); type = DECL_ORIGINAL_TYPE(TYPE_NAME(type)))
    if (TYPE_NAME(type) == typedef_decl)
      return true;
  return false;
}

/* The members and variables that were declared with the typedef keep their types, so those types
   are changed in place. */
void annotate_typedef(const named_annotation &named, tree type, tree attribute) {
  if (!check_applies(named, attribute, "this type",
                     {ATTR_REF, ATTR_OWNED, ATTR_ROOTS, ATTR_BORROWED}))
    return;
  if (!can_be_reference(type)) {
    error_at(named.location, "g1wb: %qT is no data pointer, nor an integer of that size", type);
  } else if (check_no_contradiction(named.location, type, TREE_PURPOSE(attribute)) &&
             check_one_set(named, annotation(type, ATTR_REF), attribute)) {
    if (is_one_of(attribute, {ATTR_REF}))
      note_references();
    tree decl = TYPE_NAME(type);
    for (tree variant = TYPE_MAIN_VARIANT(type); variant; variant = TYPE_NEXT_VARIANT(variant))
      if (is_spelled_with(variant, decl))
        add_in_place(variant, attribute);
    DECL_ORIGINAL_TYPE(decl) = annotate(DECL_ORIGINAL_TYPE(decl), attribute);
    TREE_TYPE(decl) = build_variant_type_copy(DECL_ORIGINAL_TYPE(decl));
    TYPE_NAME(TREE_TYPE(decl)) = decl;
    SET_TYPE_ALIGN(TREE_TYPE(decl), TYPE_ALIGN(type));
    TYPE_USER_ALIGN(TREE_TYPE(decl)) = TYPE_USER_ALIGN(type);
  }
}

/* Null after an error. */
tree named_member(const named_annotation &named, tree type) {
  tree member = find_member(type, named.part);
  if (!member)
    error_at(named.location, "g1wb: the description names the member %qs, which %qT does not have",
             named.part.c_str(), type);
  return member;
}

void annotate_member(const named_annotation &named, tree type, tree attribute) {
  tree member = named_member(named, type);
  if (!member)
    return;
  if (DECL_BIT_FIELD_TYPE(member))
    error_at(named.location, "g1wb: %qD is a bit-field, and cannot be annotated", member);
  else if (check_applies(named, attribute, "a member",
                         {ATTR_REF, ATTR_OWNED, ATTR_ROOTS, ATTR_BORROWED}) &&
           check_one_set(named, annotation(member, ATTR_REF), attribute))
    annotate_declaration(named, member, attribute);
}

/* PART is its name, or its position from 1. The result counts from 0, and is -1 for none. */
int find_parameter(tree function, const std::string &part) {
  if (ISDIGIT(part[0]))
    return atoi(part.c_str()) - 1;
  int index = 0;
  for (tree parameter = DECL_ARGUMENTS(function); parameter;
       parameter = DECL_CHAIN(parameter), index++)
    if (part == name_of(parameter))
      return index;
  return -1;
}

/* Returns false if a later declaration may still have the parameter. */
bool annotate_parameter(const named_annotation &named, tree function, tree attribute) {
  int index = find_parameter(function, named.part);
  tree defined = index < 0 ? NULL_TREE : chain_index(index, DECL_ARGUMENTS(function));
  tree listed = index < 0 ? NULL_TREE : chain_index(index, TYPE_ARG_TYPES(TREE_TYPE(function)));
  tree type = defined ? TREE_TYPE(defined) : listed ? TREE_VALUE(listed) : void_type_node;
  if (VOID_TYPE_P(type))
    return false;
  if (!can_be_reference(type))
    error_at(named.location, "g1wb: the parameter %qs of %qD is no data pointer",
             named.part.c_str(), function);
  else if (check_applies(named, attribute, "a parameter", {ATTR_ROOTS}) &&
           check_no_contradiction(named.location, type, TREE_PURPOSE(attribute)))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(NOTE_ROOTS_PARAMETER), build_tree_list(NULL_TREE, size_int(index)),
                  DECL_ATTRIBUTES(function));
  return true;
}

} // namespace

bool is_declared(const named_annotation &named) {
  if (named.kind == "function" || named.kind == "parameter")
    return look_up(named.name, FUNCTION_DECL);
  tree type = named.type ? named.type : look_up_type(parse_type_name(named.name));
  return type && (named.kind == "type" || COMPLETE_TYPE_P(type));
}

void tell_checker(const named_annotation &named, bool (*note)(tree)) {
  type_name name = parse_type_name(named.name);
  tree type = named.type ? named.type : look_up_type(name);
  type = !named.type && name.is_pointer ? build_pointer_type(type) : type;
  tree target = named.part.empty() ? type : named_member(named, type);
  if (target && !note(target))
    error_at(named.location, "g1wb: %qs is no %s", named.name.c_str(),
             note == note_ignored ? "struct" : "typedef, struct or pointer to a struct");
}

void annotate_declaration(const named_annotation &named, tree decl, tree attribute) {
  if (TREE_CODE(decl) == FUNCTION_DECL &&
      !check_applies(named, attribute, "a function",
                     {ATTR_NO_BARRIER, ATTR_FORBID_BARRIER, ATTR_YOUNG_ALLOC, ATTR_BUFFER_ALLOC,
                      ATTR_EARLYRET, ATTR_NO_EARLYRET, ATTR_HOOK, ATTR_FALLBACK}))
    return;
  /* Any diagnostic is then about the description's line. */
  location_t declared = std::exchange(DECL_SOURCE_LOCATION(decl), named.location);
  decl_attributes(&decl, attribute, 0);
  DECL_SOURCE_LOCATION(decl) = declared;
  if (TREE_CODE(decl) == FUNCTION_DECL)
    note_hook(decl);
}

bool annotate_named(const named_annotation &named, tree attribute) {
  if (is_one_of(attribute, {ATTR_ROOTS}))
    note_roots();
  if (named.kind == "parameter")
    return annotate_parameter(named, look_up(named.name, FUNCTION_DECL), attribute);
  if (named.kind == "function") {
    annotate_declaration(named, look_up(named.name, FUNCTION_DECL), attribute);
    return true;
  }
  type_name name = parse_type_name(named.name);
  tree type = look_up_type(name);
  if (named.kind == "member")
    annotate_member(named, type, attribute);
  else if (name.is_pointer)
    annotate_pointers_to(named, type, attribute);
  else if (RECORD_OR_UNION_TYPE_P(type))
    annotate_struct(named, type, attribute);
  else
    annotate_typedef(named, type, attribute);
  forget_layouts();
  return true;
}

} // namespace g1wb
