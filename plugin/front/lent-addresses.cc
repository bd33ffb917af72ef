/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges each pointer argument by its callee, its parameter's type, and the type that it had. */
#include "front/lent-addresses.h"

#include "base/arguments.h"
#include "base/pointer-steps.h"
#include "base/walks.h"
#include "front/copy-calls.h"
#include "front/destinations.h"
#include "types/foreign-calls.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* `n->next` for `(void **)&n->next`, and `slots[i]` for `slots + i`. Null for other pointers. */
tree named_object(tree pointer) {
  pointer = strip_casts(pointer);
  if (TREE_CODE(pointer) == POINTER_PLUS_EXPR)
    return build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(pointer)), pointer);
  return TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
}

bool names_one_slot(tree pointer) {
  tree object = named_object(pointer);
  return object && is_slot_type(TREE_TYPE(object));
}

/* What parameter INDEX points to. It is void for an argument of `...`, and null if that is only
   printed. */
tree parameter_pointee(tree function_type, int index) {
  tree declared = chain_index(index, TYPE_ARG_TYPES(function_type));
  tree type = declared ? TREE_VALUE(declared) : ptr_type_node;
  if (TREE_CODE(type) == UNION_TYPE && TYPE_TRANSPARENT_AGGR(type))
    return NULL_TREE;
  if (!declared && prints_its_arguments(function_type))
    return NULL_TREE;
  return POINTER_TYPE_P(type) ? TREE_TYPE(type) : NULL_TREE;
}

/* glibc's inline functions, as under _FORTIFY_SOURCE, stand for the library's. */
bool is_out_of_sight(tree callee) {
  return !DECL_SAVED_TREE(callee) || (DECL_EXTERNAL(callee) && is_of_system(callee));
}

/* The bytes of the parameter's type, or of the argument's if that says more. */
HOST_WIDE_INT bytes_at(tree pointer, tree parameter) {
  tree object = named_object(pointer);
  tree own = object ? TREE_TYPE(object) : TREE_TYPE(TREE_TYPE(strip_casts(pointer)));
  HOST_WIDE_INT stated = int_size_in_bytes(parameter);
  bool may_take_more = stated <= 1 || TREE_CODE(own) == ARRAY_TYPE;
  HOST_WIDE_INT bytes = MAX(stated, may_take_more ? int_size_in_bytes(own) : -1);
  return bytes < 0 ? word_size() : bytes;
}

/* `strcpy(cell->as.text, from)` may overwrite a slot of the same union. */
destination examine_text(tree pointer, tree parameter) {
  tree object = named_object(pointer);
  if (object && TREE_CODE(object) == ARRAY_REF && integer_zerop(TREE_OPERAND(object, 1)))
    object = TREE_OPERAND(object, 0);
  destination found = {};
  found.slots.type = object ? overlapped_union(object) : NULL_TREE;
  found.lent_bytes = object ? int_size_in_bytes(TREE_TYPE(object)) : bytes_at(pointer, parameter);
  found.from_text = true;
  found.is_lent = found.slots.type && found.lent_bytes > 0;
  return found;
}

bool shows_slots(tree parameter) {
  viewing_slots view(options.gc ? REFERENCES_ONLY : viewing_slots::current());
  return (options.gc || slots_need_annotation()) && holds_references(parameter);
}

destination examine(tree call, int index) {
  tree pointer = CALL_EXPR_ARG(call, index), callee = get_callee_fndecl(call);
  tree type = CALL_EXPR_FN(call) ? TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call))) : NULL_TREE;
  tree parameter = type ? parameter_pointee(type, index) : NULL_TREE;
  if (!parameter || !POINTER_TYPE_P(TREE_TYPE(pointer)) ||
      (TYPE_READONLY(parameter) && !writes_in_spite_of_const(callee, index)) ||
      FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))) || is_stream(parameter) ||
      TREE_CODE(pointer) == INTEGER_CST || is_based_on_unchecked(pointer) ||
      is_collectors_visitor(type) || chosen_barrier().takes_description() ||
      (callee && (!is_out_of_sight(callee) || is_hook(callee) || is_library_writer(callee))))
    return {};
  address_use use = callee ? use_of_addresses(callee) : MAY_WRITE_LATER;
  bool is_builtin = callee && fndecl_built_in_p(callee);
  if (use == NEVER_WRITES || (is_builtin && VOID_TYPE_P(parameter) && !annotation(type, "format")))
    return {};

  /* A non-system function is taken to have barriers if its parameter's type shows the slots. */
  bool is_system = callee && (use == WRITES_AT_ONCE || is_of_system(callee));
  bool is_array = chosen_barrier().takes_any_bytes() &&
                  is_slot_type(TREE_TYPE(TREE_TYPE(strip_casts(pointer))));
  if (!is_system && ((!slots_need_annotation() && !options.gc) || shows_slots(parameter) ||
                     !(names_one_slot(pointer) || is_array)))
    return {};
  /* libc's `char *` is text, but the bytes that zlib writes may be anything. */
  bool is_bytes = int_size_in_bytes(parameter) == 1 && !names_one_slot(pointer);
  if (is_bytes && (use == WRITES_AT_ONCE || !references_come_in_pieces()))
    return examine_text(pointer, parameter);

  destination found = {};
  found.lent_bytes = bytes_at(pointer, parameter);
  found.slots = find_references_at(pointer, size_int(found.lent_bytes));
  found.is_kept = use == MAY_WRITE_LATER;
  /* A library whose header has annotations may have been built with the plugin, or without. */
  found.may_have_barriers = !is_system || shows_slots(parameter);
  if (chosen_barrier().takes_any_bytes()) {
    found.is_lent = found.slots.type || may_lead_to_anything(pointer);
    if (!names_one_slot(pointer) || found.lent_bytes != word_size()) {
      found.untyped = true; /* so that nothing reads what the callee may have freed */
      found.slots = {void_type_node, NEAR, 0, NULL_TREE, false};
    }
  } else {
    /* A whole object goes to its own runtime's functions, which have their barriers. */
    found.is_lent =
        found.slots.type && (names_one_slot(pointer) || can_be_reference(parameter) ||
                             (RECORD_OR_UNION_TYPE_P(parameter) && named_object(pointer) &&
                              handled_component_p(named_object(pointer)) &&
                              !is_object_type(parameter) && !options.annotations));
  }
  return found;
}

void record_in_call(tree node) {
  library_call copy;
  if (TREE_CODE(node) != CALL_EXPR || !destination_arguments(node, &copy).empty())
    return;
  for (int i = 0; i < call_expr_nargs(node); i++) {
    destination found = examine(node, i);
    if (found.is_lent)
      record_destination(&CALL_EXPR_ARG(node, i), found);
  }
}

} // namespace

void record_lent_addresses(tree function) {
  if (!is_out_of_sight(function))
    for_each_node(DECL_SAVED_TREE(function), record_in_call);
}

bool is_fully_covered(tree call, int index) {
  destination found = examine(call, index);
  return found.is_lent && !found.may_have_barriers && !found.from_text &&
         (!found.is_kept ||
          (chosen_barrier().takes_exposures() && names_one_slot(CALL_EXPR_ARG(call, index))));
}

} // namespace g1wb
