/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Learns from the members that are described what an object is, and annotates the others alike. */
#include "front/omitted-members.h"

#include "base/arguments.h"
#include "base/walks.h"
#include "front/object-members.h"
#include "types/foreign-calls.h"
#include "types/slots.h"

namespace g1wb {

namespace {

tree element_type_of(tree member) {
  return strip_array_types(TREE_TYPE(member));
}

/* Null for a type with no typedef, and for one like uintptr_t, which is used for numbers too. */
tree own_typedef(tree type) {
  return typedef_variant_p(type) && !is_of_system(TYPE_NAME(type)) ? TYPE_NAME(type) : NULL_TREE;
}

class omission_finder {
public:
  explicit omission_finder(const std::set<std::string> &object_names)
      : m_object_names(object_names) {}

  void learn_from(tree record);
  bool is_object(tree type) const;
  void mend(tree part);
  void check_store(tree assignment);

private:
  bool points_to_object(tree type) const {
    return POINTER_TYPE_P(type) && is_object(TREE_TYPE(type));
  }
  bool holds_object(tree type) const {
    return m_typedefs.count(own_typedef(type)) || points_to_object(type);
  }

  const std::set<std::string> &m_object_names;
  std::set<tree> m_referents; /* the structs that described members point to */
  std::set<tree> m_typedefs;  /* of described members that are integers */
  bool m_hook_takes_pointers = false;
  std::set<tree> m_mended;
  std::set<tree> m_untyped; /* the omitted members that are `void *` */
};

void omission_finder::learn_from(tree record) {
  for (tree member : members_of(record)) {
    tree type = element_type_of(member);
    if (!reference_annotation(type) || hook_set_of(type) != "default")
      continue;
    m_hook_takes_pointers |= POINTER_TYPE_P(type);
    if (POINTER_TYPE_P(type) && RECORD_OR_UNION_TYPE_P(TREE_TYPE(type)))
      m_referents.insert(TYPE_MAIN_VARIANT(TREE_TYPE(type)));
    else if (own_typedef(type))
      m_typedefs.insert(own_typedef(type));
  }
}

bool omission_finder::is_object(tree type) const {
  if (!RECORD_OR_UNION_TYPE_P(type))
    return false;
  for (tree spelling : {type, TYPE_MAIN_VARIANT(type)})
    if (TYPE_IDENTIFIER(spelling) &&
        m_object_names.count(IDENTIFIER_POINTER(TYPE_IDENTIFIER(spelling))))
      return true;
  return is_object_type(type) || m_referents.count(TYPE_MAIN_VARIANT(type));
}

bool is_undescribed(tree member) {
  tree type = element_type_of(member);
  for (const char *name : {ATTR_OWNED, ATTR_ROOTS, ATTR_BORROWED})
    if (annotation(type, name))
      return false;
  return can_be_reference(type) && !is_slot_type(type) && !DECL_BIT_FIELD_TYPE(member);
}

void refuse(location_t location, tree member) {
  auto_diagnostic_group group;
  error_at(location, "g1wb: %qD points to an object, and the description does not name it", member);
  inform(location,
         "describe it as %<G1WB_REF%>, or as %<G1WB_BORROWED%> if it keeps nothing alive");
}

void refuse_table(tree member, tree element_type) {
  auto_diagnostic_group group;
  error_at(DECL_SOURCE_LOCATION(member),
           "g1wb: %qD leads to pointers to objects, which the description does not name", member);
  inform(DECL_SOURCE_LOCATION(member),
         "describe %qT as %<G1WB_REF%> and the member as %<G1WB_OWNED%>, or else the member as "
         "%<G1WB_BORROWED%>",
         element_type);
}

/* The type of `void *data` does not say what it points to, but `node->data = other` does. */
void omission_finder::check_store(tree assignment) {
  tree place = TREE_OPERAND(assignment, 0), value = TREE_OPERAND(assignment, 1);
  while (TREE_CODE(place) == ARRAY_REF)
    place = TREE_OPERAND(place, 0);
  if (TREE_CODE(place) == COMPONENT_REF && m_untyped.count(TREE_OPERAND(place, 1)) &&
      !overlapped_union(place) && points_to_object(TREE_TYPE(tree_strip_nop_conversions(value))))
    refuse(EXPR_LOCATION(assignment), TREE_OPERAND(place, 1));
}

/* PART is an object, or lies in one, or in a buffer that one owns. */
void omission_finder::mend(tree part) {
  part = TYPE_MAIN_VARIANT(strip_array_types(part));
  if (!RECORD_OR_UNION_TYPE_P(part) || !m_mended.insert(part).second)
    return;
  for (tree member : members_of(part)) {
    tree type = element_type_of(member);
    tree pointee = POINTER_TYPE_P(type) ? TREE_TYPE(type) : NULL_TREE;
    bool is_buffer = pointee && annotation(type, ATTR_OWNED);
    bool is_omitted = is_undescribed(member);
    if (pointee && is_omitted && VOID_TYPE_P(pointee)) {
      m_untyped.insert(member);
    } else if (pointee && (is_omitted || is_buffer) && holds_object(pointee) &&
               !is_slot_type(pointee) && !TYPE_READONLY(pointee)) {
      refuse_table(member, pointee);
    } else if (!is_omitted || !holds_object(type)) {
      mend(is_buffer ? pointee : type);
    } else if (!chosen_barrier().calls_hooks() || m_hook_takes_pointers ||
               m_typedefs.count(own_typedef(type))) {
      TREE_TYPE(member) =
          annotate(TREE_TYPE(member), build_tree_list(get_identifier(ATTR_REF), NULL_TREE));
    } else { /* the hooks may expect a boxed value, and take a plain pointer for a number */
      refuse(DECL_SOURCE_LOCATION(member), member);
    }
  }
}

} // namespace

void annotate_omitted_members(const std::set<std::string> &object_names,
                              const std::vector<tree> &functions) {
  omission_finder finder(object_names);
  std::vector<tree> records = remembered_records();
  for (tree record : records)
    finder.learn_from(record);
  for (tree record : records)
    if (finder.is_object(record))
      finder.mend(record);
  forget_layouts();
  for (tree function : functions)
    for_each_node(DECL_SAVED_TREE(function), [&](tree node) {
      if (TREE_CODE(node) == MODIFY_EXPR)
        finder.check_store(node);
    });
}

} // namespace g1wb
