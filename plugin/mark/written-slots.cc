/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the slots in the bytes of a write, and names them as the user would. */
#include "mark/written-slots.h"

#include "types/slots.h"

namespace g1wb {

namespace {

/* -1 if it is not a constant. */
HOST_WIDE_INT size_of(const write &store) {
  return tree_fits_shwi_p(store.size) ? tree_to_shwi(store.size) : -1;
}

/* The slots in SIZE bytes at OFFSET of TYPE, by their offsets in those bytes. */
std::vector<slot> few_whole_slots(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size) {
  std::vector<slot> slots = slots_within(type, offset, size);
  for (slot &one : slots) {
    one.offset -= offset;
    if (slots.size() >= MANY_SLOTS || one.offset < 0 || one.offset + word_size() > size)
      return {};
  }
  return slots;
}

/* The name of a slot at PATH from the object WHOLE: "(*p).next" for "*p" and ".next". */
std::string join_member(const std::string &whole, const std::string &path) {
  return (!path.empty() && whole[0] == '*' ? "(" + whole + ")" : whole) + path;
}

/* The same where FIRST is the first of several objects: "p[5].next" for "p[4]" and "[1].next". */
std::string join_element(const std::string &first, const std::string &path) {
  if (first[0] == '*')
    return join_member(first.substr(1), path);
  size_t open = first.find_last_not_of("0123456789", first.size() - 2);
  if (first.back() != ']' || open == std::string::npos || first[open] != '[')
    return "(&" + first + ")" + path;
  long index = atol(&first[open + 1]) + atol(&path[1]);
  return first.substr(0, open + 1) + std::to_string(index) + path.substr(path.find(']'));
}

/* The name of the object of type store.slots.type. For memcpy(&pair->first, from, 2 * sizeof(ref)),
   which runs past the member that it names, that is "*pair". */
std::string name_of_object(const write &store, const source_view &source) {
  tree type = store.slots.type;
  if (!store.untyped && type != store.slots.stated)
    for (tree part = store.lvalue; handled_component_p(part);) {
      part = TREE_OPERAND(part, 0);
      if (TYPE_MAIN_VARIANT(TREE_TYPE(part)) == TYPE_MAIN_VARIANT(type))
        return source.text(part);
    }
  return store.where.slot;
}

written_slot named(const slot &one, const write &store, const std::string &name) {
  return {one.type, one.offset, {store.where.statement, store.where.function, name}};
}

} // namespace

std::vector<written_slot> certain_slots(const write &store, const source_view &source) {
  std::vector<written_slot> slots;
  if (store.slots.where == WITHIN && size_of(store) > 0)
    for (const slot &one : few_whole_slots(store.slots.type, store.slots.offset, size_of(store)))
      slots.push_back(named(one, store, join_member(name_of_object(store, source), one.path)));
  return slots;
}

std::vector<written_slot> slots_as_array(const write &store, const source_view &source) {
  tree element = store.slots.stated;
  HOST_WIDE_INT size = size_of(store);
  HOST_WIDE_INT stride = element ? int_size_in_bytes(element) : -1;
  if (size <= 0 || stride <= 0 || size % stride || (layout_of(element).flexible && size != stride))
    return {};

  const std::string &name = store.where.slot;
  bool names_array =
      TREE_CODE(TREE_TYPE(store.lvalue)) == ARRAY_TYPE && name == source.text(store.lvalue);
  tree whole = size == stride ? element : build_array_type_nelts(element, size / stride);
  std::vector<written_slot> slots;
  for (const slot &one : few_whole_slots(whole, 0, size)) {
    bool names_first_element = one.path[0] == '[' && !names_array;
    slots.push_back(
        named(one, store,
              names_first_element ? join_element(name, one.path) : join_member(name, one.path)));
  }
  return slots;
}

} // namespace g1wb
