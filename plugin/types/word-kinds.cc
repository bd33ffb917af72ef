/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each word of a type a letter, and then counts the runs of one letter. */
#include "types/word-kinds.h"

#include "../../runtime/abi/abi.h"
#include "base/walks.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* A type with more words than this, that are not all alike, is ambiguous throughout. */
const HOST_WIDE_INT MOST_WORDS = 1 << 24;

size_t words_in(HOST_WIDE_INT bytes) {
  return CEIL(MAX(bytes, 0), word_size());
}

class word_kinds {
public:
  std::string of(tree type);

  tree misaligned = NULL_TREE;

private:
  std::string of_member(tree member, size_t length);
};

/* LENGTH is that of the struct or union. */
std::string word_kinds::of_member(tree member, size_t length) {
  std::string kinds(length, G1WB_WORD_DATA);
  if (DECL_BIT_FIELD_TYPE(member) || !has_pointers(TREE_TYPE(member)))
    return kinds;
  tree element = strip_array_types(TREE_TYPE(member));
  if (!misaligned && (int_byte_position(member) % word_size() ||
                      (element != TREE_TYPE(member) && int_size_in_bytes(element) % word_size())))
    misaligned = member;
  std::string own = of(TREE_TYPE(member));
  kinds.replace(int_byte_position(member) / word_size(), own.size(), own);
  return kinds.substr(0, length);
}

std::string word_kinds::of(tree type) {
  size_t length = words_in(int_size_in_bytes(type));
  if (!has_pointers(type))
    return std::string(length, G1WB_WORD_DATA);
  if (TREE_CODE(type) != ARRAY_TYPE && !RECORD_OR_UNION_TYPE_P(type))
    return std::string(length, reference_annotation(type) ? G1WB_WORD_EXACT : G1WB_WORD_AMBIGUOUS);
  std::string kinds;
  if (TREE_CODE(type) == ARRAY_TYPE) {
    for (std::string element = of(TREE_TYPE(type)); !element.empty() && kinds.size() < length;)
      kinds += element;
    return kinds.substr(0, length);
  }
  for (tree member : members_of(type)) {
    if (!kinds.empty() && TREE_CODE(type) == RECORD_TYPE && !has_pointers(TREE_TYPE(member)))
      continue;
    std::string own = of_member(member, length);
    for (size_t i = 0; i < kinds.size(); i++)
      if (own[i] != kinds[i] && TREE_CODE(type) != RECORD_TYPE)
        own[i] = G1WB_WORD_AMBIGUOUS;
      else if (own[i] == G1WB_WORD_DATA)
        own[i] = kinds[i];
    kinds = own;
  }
  return kinds;
}

bool is_uniform(const std::string &kinds) {
  return kinds.find_first_not_of(kinds[0]) == std::string::npos;
}

std::string counted(const std::string &kinds) {
  std::string text;
  for (size_t begin = 0, end; begin < kinds.size(); begin = end) {
    end = MIN(kinds.find_first_not_of(kinds[begin], begin), kinds.size());
    text += (end - begin > 1 ? std::to_string(end - begin) : "") + kinds[begin];
  }
  return text;
}

} // namespace

bool has_pointers(tree type) {
  if (reference_annotation(type) || (POINTER_TYPE_P(type) && can_be_reference(type)))
    return true;
  std::vector<tree> members = members_of(type);
  return TREE_CODE(type) == ARRAY_TYPE
             ? has_pointers(TREE_TYPE(type))
             : std::any_of(members.begin(), members.end(),
                           [](tree member) { return has_pointers(TREE_TYPE(member)); });
}

tree trailing_array(tree type, HOST_WIDE_INT *offset) {
  *offset = 0;
  while (TREE_CODE(type) == RECORD_TYPE && !members_of(type).empty()) {
    tree last = members_of(type).back();
    *offset += int_byte_position(last);
    type = TREE_TYPE(last);
    if (TREE_CODE(type) == ARRAY_TYPE)
      return type;
  }
  return NULL_TREE;
}

bool has_flexible_array(tree type) {
  HOST_WIDE_INT offset;
  tree array = trailing_array(type, &offset);
  return array && int_size_in_bytes(array) <= 0;
}

std::string layout_text(tree type, bool is_flexible, tree *misaligned) {
  *misaligned = NULL_TREE;
  type = strip_array_types(type);
  if (!has_pointers(type))
    return {G1WB_WORD_DATA};
  HOST_WIDE_INT offset = 0;
  tree element = is_flexible ? strip_array_types(trailing_array(type, &offset)) : type;
  if (MAX(int_size_in_bytes(type), int_size_in_bytes(element)) / word_size() > MOST_WORDS)
    return {G1WB_WORD_AMBIGUOUS};

  word_kinds kinds;
  std::string head = is_flexible ? kinds.of(type).substr(0, words_in(offset)) : "";
  std::string rest = kinds.of(element);
  if (rest.empty() || is_uniform(rest))
    rest = {rest.empty() ? (char)G1WB_WORD_DATA : rest[0]};
  if ((*misaligned = kinds.misaligned))
    return {G1WB_WORD_MISALIGNED};
  return is_uniform(head + rest) ? rest : counted(head) + (char)G1WB_WORD_REPEAT + counted(rest);
}

} // namespace g1wb
