/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "escapes.h"

#include "annotations.h"
#include "arguments.h"
#include "destinations.h"
#include "sinks.h"
#include "slots.h"

namespace g1wb {

namespace {

/* Whether, at some depth of pointers, a TO is a writable plain view of the slots of a FROM. */
bool conversion_loses_slots(tree from, tree to) {
  if (!POINTER_TYPE_P(from) || !POINTER_TYPE_P(to) || VOID_TYPE_P(TREE_TYPE(to)))
    return false;
  from = strip_array_types(TREE_TYPE(from));
  to = strip_array_types(TREE_TYPE(to));
  return is_slot_type(from) ? !holds_references(to) && !TYPE_READONLY(to)
                            : conversion_loses_slots(from, to);
}

/* Whether calling an ACTUAL function as if it were a DECLARED one loses an annotation. */
bool call_loses_slots(tree actual, tree declared) {
  tree taken = TYPE_ARG_TYPES(actual);
  for (tree given = TYPE_ARG_TYPES(declared); given && taken; given = TREE_CHAIN(given)) {
    if (conversion_loses_slots(TREE_VALUE(given), TREE_VALUE(taken)))
      return true;
    taken = TREE_CHAIN(taken);
  }
  return conversion_loses_slots(TREE_TYPE(actual), TREE_TYPE(declared));
}

/* Marks an offset that is not a constant. */
const HOST_WIDE_INT ANYWHERE = HOST_WIDE_INT_MAX;

/* The object whose address POINTER is or was computed from, if it names one. */
tree addressed_object(tree pointer) {
  while (CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == POINTER_PLUS_EXPR)
    pointer = TREE_OPERAND(pointer, 0);
  return TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
}

/* Whether POINTER is `&array[i]` in any spelling. */
bool is_indexed(tree pointer) {
  while (CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == SAVE_EXPR)
    pointer = TREE_OPERAND(pointer, 0);
  return TREE_CODE(pointer) == POINTER_PLUS_EXPR;
}

/* The least fate that deserves a warning, when a pointer to slots or to an object with slots goes
   to PLACE, OFFSET bytes on. ONE_SLOT: it was written as the address of a single slot. */
fate least_harm(tree from, HOST_WIDE_INT offset, bool one_slot, const sink &place) {
  tree to = strip_array_types(TREE_TYPE(place.type));
  if (TYPE_READONLY(to) || (VOID_TYPE_P(to) && !one_slot))
    return WRITTEN_PLAINLY; /* how C passes things to read, and whole arrays */
  bool is_address = VOID_TYPE_P(to) || int_size_in_bytes(to) == 1;
  /* A reference is a value for the collector; and under tag=all, other units have barriers too. */
  if (annotation(place.type, ATTR_REF) || (is_address && options.tag != TAG_ANNOTATED))
    return WRITTEN_PLAINLY;
  bool is_stdatomic = place.receiver && is_macro_temporary(place.receiver);
  if (is_address || is_stdatomic || offset < 0 || !is_slot_type(from))
    return OUT_OF_SIGHT;
  return ONLY_READ; /* a plain `T **` is a write waiting to happen */
}

/* Whether POINTER is or comes from a slot's address that PLACE, which gets it plus OFFSET,
   misreads. */
bool escapes(tree pointer, HOST_WIDE_INT offset, const sink &place) {
  tree to = strip_array_types(TREE_TYPE(place.type));
  tree object = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  tree from = object                               ? TREE_TYPE(object)
              : POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer))
                                                   : void_type_node;
  from = strip_array_types(from);
  if (TREE_CODE(from) == FUNCTION_TYPE && TREE_CODE(to) == FUNCTION_TYPE &&
      call_loses_slots(from, to))
    return true;
  if (POINTER_TYPE_P(from) && !is_slot_type(from) && conversion_loses_slots(from, to))
    return true;

  /* Casts between structs, and to bytes, are how C spells inheritance and allocation. */
  bool puns_slot = object && can_be_reference(from) && overlapped_union(object);
  bool views_words = POINTER_TYPE_P(to) || (can_be_reference(to) && place.written);
  if (!is_slot_type(from) && !puns_slot && !(holds_references(from) && views_words)) {
    if (BINARY_CLASS_P(pointer))
      offset = offset != ANYWHERE && TREE_CODE(pointer) == POINTER_PLUS_EXPR &&
                       TREE_CODE(TREE_OPERAND(pointer, 1)) == INTEGER_CST
                   ? offset + int_cst_value(TREE_OPERAND(pointer, 1))
                   : ANYWHERE;
    for (tree source : pointer_sources(pointer))
      if (escapes(source, offset, place))
        return true;
    return false;
  }

  object = addressed_object(pointer);
  if (holds_references(to) || (object && auto_var_p(get_base_address(object))))
    return false; /* it keeps its barrier, or would get none anyway */
  HOST_WIDE_INT size = int_size_in_bytes(to);
  bool within = offset < int_size_in_bytes(from); /* past it, there may be more of the same */
  if (place.written && !puns_slot && size > 0 && within && !overlaps_slot(from, offset, size))
    return false; /* a header */
  bool one_slot =
      (object && can_be_reference(TREE_TYPE(object))) || offset > 0 || is_indexed(pointer);
  return fate_of(place) >= least_harm(from, offset, one_slot, place);
}

void warn(location_t location, tree type) {
  auto_diagnostic_group group;
  location = user_location(location);
  if (warning_at(location, 0,
                 "g1wb: the address of a reference slot loses its annotation here, and a write "
                 "through %qT gets no barrier",
                 type))
    inform(location, "point to the annotated type, or to %<const%>; or wrap the address in "
                     "%<G1WB_UNCHECKED%> and call %<g1wb_post_range%> after writing");
}

void check_sinks(const std::vector<sink> &sinks) {
  for (const sink &place : sinks)
    if (escapes(place.value, 0, place))
      warn(place.location, place.type);
}

} // namespace

void check_escapes_in_function(tree function) {
  if (annotation(function, ATTR_NO_BARRIER) || annotation(function, ATTR_HOOK))
    return;
  /* C lets a definition drop an annotation that its prototype has. */
  tree declared = TYPE_ARG_TYPES(TREE_TYPE(function));
  for (tree parameter = DECL_ARGUMENTS(function); parameter && declared;
       parameter = DECL_CHAIN(parameter), declared = TREE_CHAIN(declared))
    if (conversion_loses_slots(TREE_VALUE(declared), TREE_TYPE(parameter)))
      warn(DECL_SOURCE_LOCATION(parameter), TREE_TYPE(parameter));
  check_sinks(sinks_of(function));
}

void check_escapes_in_global(tree variable) {
  check_sinks(sinks_of_initialiser(variable));
}

} // namespace g1wb
