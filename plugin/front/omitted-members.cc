/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Learns from the members that are described what an object is, and annotates the others alike. */
#include "front/omitted-members.h"

#include "base/arguments.h"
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

private:
  bool is_omitted(tree member) const;

  const std::set<std::string> &m_object_names;
  std::set<tree> m_referents; /* the structs that described members point to */
  std::set<tree> m_typedefs;  /* of described members that are integers */
  bool m_hook_takes_pointers = false;
  std::set<tree> m_mended;
};

void omission_finder::learn_from(tree record) {
  for (tree member = TYPE_FIELDS(record); member; member = DECL_CHAIN(member)) {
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

bool omission_finder::is_omitted(tree member) const {
  tree type = element_type_of(member);
  for (const char *name : {ATTR_OWNED, ATTR_ROOTS, ATTR_BORROWED})
    if (annotation(type, name))
      return false;
  return can_be_reference(type) && !is_slot_type(type) && !DECL_BIT_FIELD_TYPE(member) &&
         (m_typedefs.count(own_typedef(type)) ||
          (POINTER_TYPE_P(type) && is_object(TREE_TYPE(type))));
}

/* PART is an object, or lies in one, or in a buffer that one owns. */
void omission_finder::mend(tree part) {
  part = TYPE_MAIN_VARIANT(strip_array_types(part));
  if (!RECORD_OR_UNION_TYPE_P(part) || !m_mended.insert(part).second)
    return;
  for (tree member = TYPE_FIELDS(part); member; member = DECL_CHAIN(member)) {
    tree type = element_type_of(member);
    if (!is_omitted(member)) {
      mend(POINTER_TYPE_P(type) && annotation(type, ATTR_OWNED) ? TREE_TYPE(type) : type);
    } else if (!chosen_barrier().calls_hooks() || m_hook_takes_pointers ||
               m_typedefs.count(own_typedef(type))) {
      TREE_TYPE(member) =
          annotate(TREE_TYPE(member), build_tree_list(get_identifier(ATTR_REF), NULL_TREE));
    } else { /* the hooks may expect a boxed value, and take a plain pointer for a number */
      auto_diagnostic_group group;
      error_at(DECL_SOURCE_LOCATION(member),
               "g1wb: %qD points to an object, and the description does not name it", member);
      inform(DECL_SOURCE_LOCATION(member), "describe it as %<G1WB_REF%>, or as %<G1WB_BORROWED%> "
                                           "if it keeps nothing alive");
    }
  }
}

} // namespace

void annotate_omitted_members(const std::set<std::string> &object_names) {
  omission_finder finder(object_names);
  std::vector<tree> records = remembered_records();
  for (tree record : records)
    finder.learn_from(record);
  for (tree record : records)
    if (finder.is_object(record))
      finder.mend(record);
  forget_layouts();
}

} // namespace g1wb
