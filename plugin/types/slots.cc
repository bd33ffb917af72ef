/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks the members and elements of a type, to count and place its slots. */
#include "types/slots.h"

#include "base/unit-facts.h"

namespace g1wb {

namespace {

bool has_elements(const_tree type) {
  return TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == VECTOR_TYPE;
}

/* The members of a struct or union that hold references. */
std::vector<tree> reference_fields(tree type) {
  std::vector<tree> fields;
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE(field) &&
          holds_references(TREE_TYPE(field)))
        fields.push_back(field);
  return fields;
}

slot_layout layout_of_array(tree type) {
  slot_layout layout = layout_of(element_of(type));
  if (!layout.holds_references)
    return layout;
  HOST_WIDE_INT size = int_size_in_bytes(type);
  HOST_WIDE_INT stride = int_size_in_bytes(TREE_TYPE(type));
  layout.packed |= stride > 0 && stride % word_size();
  if (!COMPLETE_TYPE_P(type) || size == 0) {
    layout.flexible = true;
    layout.count = 0;
  } else if (size < 0 || size / stride >= MANY_SLOTS) {
    layout.count = MANY_SLOTS;
  } else {
    layout.count = MIN(layout.count * (size / stride), MANY_SLOTS);
  }
  return layout;
}

slot_layout layout_of_record(tree type) {
  slot_layout layout = {};
  for (tree field : reference_fields(type)) {
    slot_layout member = layout_of(TREE_TYPE(field));
    tree position = byte_position(field);
    bool fixed = tree_fits_shwi_p(position);
    layout.holds_references = true;
    layout.count = fixed ? MIN(layout.count + member.count, MANY_SLOTS) : MANY_SLOTS;
    layout.in_union |= member.in_union || TREE_CODE(type) == UNION_TYPE;
    layout.packed |= member.packed || TYPE_ALIGN_UNIT(type) < word_size() ||
                     (fixed ? tree_to_shwi(position) % word_size() : DECL_PACKED(field));
    layout.flexible |= member.flexible;
  }
  return layout;
}

std::map<std::pair<unsigned, slot_view>, slot_layout> known_layouts;

const char MISALIGNED_SLOTS[] = "a slot is misaligned";

/* Collects the slots that overlap the bytes from BEGIN to END. */
struct slot_search {
  HOST_WIDE_INT begin, end;
  std::vector<slot> found;

  /* PART is any part of the object, and not only a slot. */
  void visit(const slot &part) {
    HOST_WIDE_INT size = int_size_in_bytes(part.type);
    if (!holds_references(part.type) || found.size() >= MANY_SLOTS || part.offset >= end ||
        !COMPLETE_TYPE_P(part.type) || (size >= 0 && part.offset + size <= begin))
      return;
    if (size < 0)
      found.resize(MANY_SLOTS, part);
    else if (is_slot_type(part.type))
      add(part);
    else if (has_elements(part.type))
      visit_elements(part, size);
    else
      for (tree field : reference_fields(part.type))
        visit({part.offset + int_byte_position(field), TREE_TYPE(field),
               DECL_NAME(field) ? part.path + "." + name_of(field) : part.path,
               part.in_union || TREE_CODE(part.type) == UNION_TYPE});
  }

  void visit_elements(const slot &array, HOST_WIDE_INT size) {
    tree element = element_of(array.type);
    HOST_WIDE_INT stride = int_size_in_bytes(element);
    if (stride <= 0 || layout_of(element).count == 0)
      return;
    for (HOST_WIDE_INT i = MAX(begin - array.offset, 0) / stride;
         i * stride < MIN(size, end - array.offset) && found.size() < MANY_SLOTS; i++)
      visit({array.offset + i * stride, element, array.path + "[" + std::to_string(i) + "]",
             array.in_union});
  }

  void add(const slot &one) {
    for (const slot &other : found)
      if (other.offset == one.offset)
        return; /* another member of the same union */
    found.push_back(one);
  }
};

} // namespace

tree element_of(tree type) {
  tree attribute = VECTOR_TYPE_P(type) ? annotation(type, ATTR_REF) : NULL_TREE;
  return attribute ? annotate(TREE_TYPE(type), attribute) : TREE_TYPE(type);
}

slot_layout layout_of(tree type) {
  if (!TYPE_P(type))
    return {};
  if (is_slot_type(type))
    return {true, 1, false, TYPE_ALIGN_UNIT(type) < word_size(), false};
  if (has_elements(type))
    return layout_of_array(type);
  if (!RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type))
    return {};

  /* The key is the UID, since GCC may free a type and make another at its address. */
  auto key = std::make_pair(TYPE_UID(type), viewing_slots::current());
  auto found = known_layouts.find(key);
  if (found == known_layouts.end())
    found = known_layouts.emplace(key, layout_of_record(type)).first;
  return found->second;
}

void forget_layouts() {
  known_layouts.clear();
}

void note_misaligned_slots() {
  note_fact(MISALIGNED_SLOTS);
}

bool unit_has_misaligned_slots() {
  static bool seen;
  seen = seen || is_fact(MISALIGNED_SLOTS);
  return seen;
}

std::vector<slot> slots_within(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size) {
  slot_search search = {offset, offset + size, {}};
  search.visit({0, type, "", false});
  return search.found;
}

void list_slot_types(tree type, std::vector<tree> *types) {
  if (std::count(types->begin(), types->end(), type))
    return;
  if (is_slot_type(type))
    types->push_back(type);
  else if (has_elements(type))
    list_slot_types(element_of(type), types);
  else
    for (tree field : reference_fields(type))
      list_slot_types(TREE_TYPE(field), types);
}

bool overlaps_slot(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size) {
  slot_layout layout = layout_of(type);
  HOST_WIDE_INT type_size = int_size_in_bytes(type);
  if (!layout.holds_references || offset + size <= 0 ||
      (type_size >= 0 && offset >= type_size && !layout.flexible))
    return false;
  if (has_elements(type)) {
    HOST_WIDE_INT stride = int_size_in_bytes(TREE_TYPE(type));
    if (stride <= 0 || offset < 0 || offset % stride + size > stride)
      return true;
    return overlaps_slot(element_of(type), offset % stride, size);
  }
  for (tree field : reference_fields(type))
    if (!tree_fits_shwi_p(byte_position(field)) ||
        overlaps_slot(TREE_TYPE(field), offset - int_byte_position(field), size))
      return true;
  return is_slot_type(type);
}

tree overlapped_union(tree lvalue) {
  HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(lvalue));
  HOST_WIDE_INT offset = 0; /* of LVALUE in INNER, while the size is known */
  for (tree inner = lvalue; handled_component_p(inner); inner = TREE_OPERAND(inner, 0)) {
    tree container = TREE_TYPE(TREE_OPERAND(inner, 0));
    tree position =
        TREE_CODE(inner) == COMPONENT_REF ? byte_position(TREE_OPERAND(inner, 1)) : NULL_TREE;
    if (position && tree_fits_shwi_p(position)) {
      offset += tree_to_shwi(position);
    } else { /* somewhere in the container */
      offset = 0;
      size = int_size_in_bytes(container);
    }
    /* `vector[1]` has lost its annotation, so it is like a plain member of a union. */
    bool hides_slots = TREE_CODE(container) == UNION_TYPE ||
                       (VECTOR_TYPE_P(container) && annotation(container, ATTR_REF));
    if (hides_slots &&
        (size <= 0 ? holds_references(container) : overlaps_slot(container, offset, size)))
      return container;
  }
  return NULL_TREE;
}

} // namespace g1wb
