/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists the members that have room for a reference, at any depth. An array is one member. */
#include "types/type-names.h"

#include "base/walks.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

/* The members of a union overlap, and the first that is listed wins. So pointers come first. */
void list_members(tree type, HOST_WIDE_INT offset, const std::string &path, tree open_array,
                  std::string *lines) {
  std::vector<tree> members = members_of(type);
  std::stable_partition(members.begin(), members.end(),
                        [](tree member) { return has_pointers(TREE_TYPE(member)); });
  for (tree member : members) {
    tree own = TREE_TYPE(member);
    if (DECL_BIT_FIELD_TYPE(member) || !tree_fits_shwi_p(byte_position(member)) ||
        int_size_in_bytes(strip_array_types(own)) < word_size())
      continue;
    HOST_WIDE_INT begin = offset + int_byte_position(member);
    std::string name =
        DECL_NAME(member) ? path + (path.empty() ? "" : ".") + name_of(member) : path;
    if (RECORD_OR_UNION_TYPE_P(own)) {
      list_members(own, begin, name, open_array, lines);
      continue;
    }
    bool is_open = own == open_array && member == members_of(type).back();
    HOST_WIDE_INT end = is_open ? 0 : begin + MAX(int_size_in_bytes(own), 0);
    *lines += std::to_string(begin) + " " + std::to_string(end) + " " + name +
              (TREE_CODE(own) == ARRAY_TYPE ? "[]\n" : "\n");
  }
}

} // namespace

std::string c_name_of(tree type) {
  tree name = TYPE_NAME(type);
  if (name && TREE_CODE(name) == TYPE_DECL && DECL_NAME(name))
    return name_of(name);
  if (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type))
    return c_name_of(TREE_TYPE(type)) + (POINTER_TYPE_P(type) ? " *" : "[]");
  std::string keyword = TREE_CODE(type) == RECORD_TYPE  ? "struct "
                        : TREE_CODE(type) == UNION_TYPE ? "union "
                                                        : "";
  return keyword + (TYPE_IDENTIFIER(type) ? IDENTIFIER_POINTER(TYPE_IDENTIFIER(type)) : "{...}");
}

std::string names_for(const std::string &title, tree type, bool is_flexible) {
  type = strip_array_types(type);
  HOST_WIDE_INT offset, size = is_flexible ? 0 : MAX(int_size_in_bytes(type), 0);
  std::string lines = title + "\n" + std::to_string(size) + "\n";
  list_members(type, 0, "", is_flexible ? trailing_array(type, &offset) : NULL_TREE, &lines);
  return lines;
}

} // namespace g1wb
