/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares the bytes of a store with the slots of the unit's other types. */
#include "front/views.h"

#include "base/arguments.h"
#include "base/externals.h"
#include "base/pointer-steps.h"
#include "base/walks.h"
#include "front/casts.h"
#include "types/foreign-calls.h"
#include "types/slots.h"

namespace g1wb {

namespace {

std::vector<tree> types_with_slots;

/* From the UID of a struct to the types that are cast to it. */
std::multimap<unsigned, tree> cast_sources;

unsigned key_of(tree type) {
  return TYPE_UID(TYPE_MAIN_VARIANT(type));
}

void note_cast(tree node) {
  tree to = CONVERT_EXPR_P(node) && POINTER_TYPE_P(TREE_TYPE(node))
                ? strip_array_types(TREE_TYPE(TREE_TYPE(node)))
                : NULL_TREE;
  if (!to || !RECORD_OR_UNION_TYPE_P(to))
    return;
  tree type = TREE_TYPE(TREE_OPERAND(node, 0));
  tree from = POINTER_TYPE_P(type) && holds_references(TREE_TYPE(type)) ? TREE_TYPE(type)
                                                                        : type_before_cast(node);
  if (!from || key_of(from) == key_of(to) || variably_modified_type_p(from, NULL_TREE))
    return;
  auto known = cast_sources.equal_range(key_of(to));
  if (std::none_of(known.first, known.second, [&](const std::pair<const unsigned, tree> &cast) {
        return cast.second == from;
      }))
    cast_sources.insert({key_of(to), protect_from_ggc(from)});
}

/* Whether OUTER begins with an INNER, as a derived struct does with its base. */
bool begins_with(tree outer, tree inner) {
  for (; key_of(outer) != key_of(inner); outer = TREE_TYPE(TYPE_FIELDS(outer)))
    if (TREE_CODE(outer) != RECORD_TYPE || !TYPE_FIELDS(outer))
      return false;
  return true;
}

/* Whether TYPE has a slot among the BYTES at OFFSET, where VIEW has none. */
bool has_other_slot(tree type, tree view, HOST_WIDE_INT offset, HOST_WIDE_INT bytes) {
  const HOST_WIDE_INT MOST_BYTES = 4096;
  if (bytes > MOST_BYTES || !overlaps_slot(view, offset, bytes))
    return overlaps_slot(type, offset, bytes);
  for (HOST_WIDE_INT word = offset; word < offset + bytes; word += word_size())
    if (overlaps_slot(type, word, word_size()) && !overlaps_slot(view, word, word_size()))
      return true;
  return false;
}

} // namespace

void note_types_with_slots(const std::vector<tree> &records) {
  for (tree type : records)
    if (chosen_barrier().has_pre_write_barrier() && holds_references(type) &&
        !is_roots_type(type) && !variably_modified_type_p(type, NULL_TREE))
      types_with_slots.push_back(protect_from_ggc(type));
}

void note_views(tree function) {
  if (chosen_barrier().has_pre_write_barrier())
    for_each_node(DECL_SAVED_TREE(function), note_cast);
}

tree overwritten_type(tree lvalue, bool is_element, bool *was_cast) {
  tree whole = whole_of(lvalue);
  tree view = TREE_TYPE(whole);
  if (TREE_CODE(whole) != MEM_REF || !RECORD_OR_UNION_TYPE_P(view) || is_roots_type(view))
    return NULL_TREE;
  byte_range place = place_in_whole(lvalue);
  /* A copy of this many slots gets a range barrier, which logs all its words anyway. */
  if (layout_of(TREE_TYPE(lvalue)).count >= MANY_SLOTS)
    return NULL_TREE;
  auto is_overwritten = [&](tree type) {
    return is_slot_type(strip_array_types(type)) ||
           (!begins_with(view, type) && !begins_with(type, view) &&
            (is_element ||
             has_other_slot(type, view, place.begin, place.size < 0 ? INT_MAX : place.size)));
  };

  *was_cast = true;
  auto casts = cast_sources.equal_range(key_of(view));
  for (auto cast = casts.first; cast != casts.second; ++cast)
    if (is_overwritten(cast->second))
      return cast->second;

  /* The cast may be in another unit, or by way of `void *`. But arrays of structs or of numbers are
     taken for what they are, so that their loops stay fast. */
  *was_cast = false;
  tree name = TYPE_STUB_DECL(TYPE_MAIN_VARIANT(view));
  if (is_element || !place.is_exact || (name && is_of_system(name)))
    return NULL_TREE;
  auto found = std::find_if(types_with_slots.begin(), types_with_slots.end(), is_overwritten);
  return found == types_with_slots.end() ? NULL_TREE : *found;
}

} // namespace g1wb
