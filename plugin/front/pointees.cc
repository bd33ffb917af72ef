/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Goes back from a pointer, through casts, offsets and initialisers, to a type with references. */
#include "front/pointees.h"

#include "base/arguments.h"
#include "base/pointer-steps.h"
#include "front/casts.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* How many local variables are followed back to their initialisers. */
const int MOST_VARIABLES = 8;

/* -1 if it is not a constant. */
HOST_WIDE_INT constant_size(tree size) {
  return size && tree_fits_shwi_p(size) ? tree_to_shwi(size) : -1;
}

/* Moves from a member or element to what contains it, if its position there is a constant. */
bool step_out(tree *part, HOST_WIDE_INT *offset) {
  if (TREE_CODE(*part) == COMPONENT_REF && tree_fits_shwi_p(byte_position(TREE_OPERAND(*part, 1))))
    *offset += int_byte_position(TREE_OPERAND(*part, 1));
  else if (TREE_CODE(*part) == ARRAY_REF && constant_size(TREE_OPERAND(*part, 1)) >= 0 &&
           int_size_in_bytes(TREE_TYPE(*part)) >= 0)
    *offset += constant_size(TREE_OPERAND(*part, 1)) * int_size_in_bytes(TREE_TYPE(*part));
  else
    return false;
  *part = TREE_OPERAND(*part, 0);
  return true;
}

/* The struct or union whose slots a write may reach if it runs past MEMBER, as
   memcpy(&to->length, &from->length, rest) does. A write to `to->name[i]` is taken to stay within
   that array, so it reaches only the other members of a union. */
tree reachable_container(tree member) {
  bool may_overrun = true;
  for (tree inner = member; handled_component_p(inner); inner = TREE_OPERAND(inner, 0)) {
    may_overrun &= TREE_CODE(TREE_TYPE(inner)) != ARRAY_TYPE;
    tree container = TREE_TYPE(TREE_OPERAND(inner, 0));
    if (holds_references(container) && (may_overrun || TREE_CODE(container) == UNION_TYPE))
      return container;
  }
  return NULL_TREE;
}

/* For `&object`. */
pointee at_object(tree object, tree size) {
  tree own = strip_array_types(TREE_TYPE(object));
  tree stated = holds_references(own) ? own : NULL_TREE;
  HOST_WIDE_INT bytes = constant_size(size), offset = 0;
  for (tree part = object; bytes >= 0;) {
    tree type = TREE_TYPE(part);
    if (bytes <= int_size_in_bytes(type) - offset) {
      if (overlaps_slot(type, offset, bytes))
        return {type, WITHIN, offset, stated, false};
      return {overlapped_union(part), NEAR, 0, NULL_TREE, false};
    }
    if (!step_out(&part, &offset))
      break;
  }
  bool is_member = TREE_CODE(object) == COMPONENT_REF && TREE_TYPE(object) == own;
  if (stated && !is_member)
    return {own, ELEMENTS, 0, own, false};
  tree container = reachable_container(object);
  return {container ? container : stated, NEAR, 0, stated, false};
}

/* Whether POINTER points to a type with misaligned slots, or was made from a pointer that does. */
bool comes_from_packed_type(tree pointer) {
  tree type = TREE_TYPE(pointer);
  std::vector<tree> sources = pointer_sources(pointer);
  return (POINTER_TYPE_P(type) && layout_of(TREE_TYPE(type)).packed) ||
         std::any_of(sources.begin(), sources.end(), comes_from_packed_type);
}

/* For a pointer whose own type points to TYPE, which holds references. */
pointee at_typed_pointer(tree pointer, tree type, tree size) {
  tree inner = strip_casts(pointer);
  if (TREE_CODE(inner) == ADDR_EXPR &&
      TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(TREE_OPERAND(inner, 0)))) ==
          TYPE_MAIN_VARIANT(strip_array_types(type)))
    return at_object(TREE_OPERAND(inner, 0), size);
  if (!layout_of(type).packed && comes_from_packed_type(pointer) &&
      constant_size(size) != int_size_in_bytes(type))
    return {type, NEAR, 0, strip_array_types(type), false};
  bool is_one = constant_size(size) > 0 && constant_size(size) == int_size_in_bytes(type);
  tree element = strip_array_types(type);
  bool is_displaced = TREE_CODE(inner) == POINTER_PLUS_EXPR && !is_slot_type(element);
  return {is_one ? type : element, is_one ? WITHIN : ELEMENTS, 0, element, is_displaced};
}

pointee search(tree pointer, tree size, int variables) {
  tree type = TREE_TYPE(pointer);
  if (POINTER_TYPE_P(type) && holds_references(TREE_TYPE(type)))
    return at_typed_pointer(pointer, TREE_TYPE(type), size);
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return at_object(TREE_OPERAND(pointer, 0), size);

  /* After `void *p = slots;` p probably still points at slots, though it may have been changed. */
  std::vector<tree> sources = pointer_sources(pointer);
  bool is_guess = VAR_P(pointer) && !is_global_var(pointer) && DECL_INITIAL(pointer) &&
                  variables++ < MOST_VARIABLES;
  if (is_guess)
    sources.push_back(DECL_INITIAL(pointer));
  bool is_moved = BINARY_CLASS_P(pointer) || TREE_CODE(pointer) == PREINCREMENT_EXPR ||
                  TREE_CODE(pointer) == PREDECREMENT_EXPR;
  pointee found = {};
  for (size_t i = 0; i < sources.size() && !found.type; i++)
    found = search(sources[i], is_moved ? NULL_TREE : size, variables);
  if (found.type && sources.size() == 1 && !is_moved && !is_guess)
    return found;

  tree near = found.type ? found.type : type_before_cast(pointer);
  bool is_past_end = near && TREE_CODE(pointer) == POINTER_PLUS_EXPR && !is_slot_type(near) &&
                     !layout_of(near).flexible &&
                     constant_size(TREE_OPERAND(pointer, 1)) >= int_size_in_bytes(near);
  return {near, NEAR, 0, NULL_TREE, found.may_be_payload || is_past_end};
}

bool is_byte(tree type) {
  return int_size_in_bytes(type) == 1;
}

} // namespace

pointee find_references_at(tree pointer, tree size) {
  return search(pointer, size, 0);
}

bool is_plain_data(tree pointer, tree size) {
  pointer = strip_casts(pointer);
  HOST_WIDE_INT bytes = constant_size(size);
  tree object = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  tree type = TREE_TYPE(object ? object : TREE_TYPE(pointer));
  /* A variable of type `double *` points at numbers. A member `double payload[]` is not trusted,
     since it may be there only for its alignment. */
  if (SCALAR_FLOAT_TYPE_P(type) && DECL_P(pointer))
    return true;
  if (bytes < 0 || bytes > int_size_in_bytes(type) || AGGREGATE_TYPE_P(type))
    return false;
  /* memcpy(int_pointer, from, 4) assigns an int. But memcpy(char_pointer, from, 1) may be one step
     of a byte-wise copy of anything. */
  bool is_named = object && TREE_CODE(object) != ARRAY_REF;
  if (int_size_in_bytes(type) < word_size())
    return is_named || !is_byte(type);
  /* memcpy(&s->count, from, 8) is plain only if `s` has annotated members too. A struct with none
     may be a raw view of another, or `count` may be there only to align a payload. */
  return is_named && slots_need_annotation() && bytes <= (HOST_WIDE_INT)sizeof(double) &&
         (DECL_P(object) || (TREE_CODE(object) == COMPONENT_REF &&
                             holds_references(TREE_TYPE(TREE_OPERAND(object, 0)))));
}

bool may_lead_to_anything(tree pointer) {
  return references_come_in_pieces() ||
         (options.untyped_copies && VOID_TYPE_P(TREE_TYPE(TREE_TYPE(strip_casts(pointer)))));
}

bool is_plain_array(tree pointer, tree element_size) {
  HOST_WIDE_INT stride = constant_size(element_size);
  tree element = strip_array_types(TREE_TYPE(TREE_TYPE(strip_casts(pointer))));
  return stride >= 0 && (stride < word_size() ||
                         (stride == int_size_in_bytes(element) && !references_come_in_pieces()));
}

} // namespace g1wb
