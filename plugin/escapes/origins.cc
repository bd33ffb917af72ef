/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Goes back from a sink, through casts and offsets, to a pointer that shows references. In the
   examples `n` points to `struct node { long tag; ref next; }`. */
#include "escapes/origins.h"

#include "base/pointer-steps.h"
#include "escapes/heuristics.h"
#include "front/casts.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

hazard trace(tree pointer, displacement shift, const sink &place, const use_finder &finder);

/* For the address of MEMBER, which is no slot by its type. A slot may be written there all the
   same. */
hazard trace_member(tree member, displacement shift, const sink &place, const use_finder &finder) {
  use bytes = {STORE, 0, 0, TREE_TYPE(member), COPIED, true};
  tree base = pointer_under(member, &bytes);
  /* Quiet: `&local.tag`, which no pointer leads to; `&n->tag + k`; `&n->inner_struct`; and
     `&n->numbers[1]`. */
  if (!base || shift.varies || AGGREGATE_TYPE_P(bytes.type) || TREE_CODE(member) != COMPONENT_REF)
    return NO_HAZARD;
  /* `&n->tag + 1` steps onto the next member. */
  if (shift.bytes)
    return can_be_reference(view_at(place))
               ? trace(base, shift + displacement{bytes.begin, false}, place, finder)
               : NO_HAZARD;
  /* `library(&((struct raw *)n)->pointer)` is judged as a store to that member would be. */
  if (!POINTER_TYPE_P(bytes.type))
    return NO_HAZARD;
  std::vector<use> uses = finder.uses_at(place);
  if (std::all_of(uses.begin(), uses.end(),
                  [](const use &found) { return found.kind == COPY_FROM; }))
    return NO_HAZARD;
  return trace(base, {}, {place.location, base, TREE_TYPE(base), NULL_TREE, bytes}, finder);
}

/* POINTER starts as the value at PLACE, and each step strips a cast or an offset from it. For
   `library((char *)n + 8)` it ends as `n`, with a SHIFT of 8. */
hazard trace(tree pointer, displacement shift, const sink &place, const use_finder &finder) {
  tree to = view_at(place);
  tree object = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  tree from = object                               ? TREE_TYPE(object)
              : POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer))
                                                   : void_type_node;
  from = strip_array_types(from);
  bool is_flow = place.receiver || place.here.kind == OUT_OF_SIGHT;
  /* callback = plain_function */
  if (is_flow && TREE_CODE(from) == FUNCTION_TYPE && TREE_CODE(to) == FUNCTION_TYPE)
    if (hazard found = hazard_of_call(from, to))
      return found;
  /* struct node ***p = &pointer_to_slots */
  if (is_flow && POINTER_TYPE_P(from) && !is_slot_type(from))
    if (hazard found = hazard_of_conversion(from, to))
      return found;

  /* With `union { ref r; long bits; } u`, `&u->bits` is the address of a slot too. */
  bool puns_slot = object && can_be_reference(from) && overlapped_union(object);
  bool shows_references = holds_references(from) || puns_slot;
  /* `(long *)slots` and `(struct raw *)n` are converted. `(other_ref *)slots` is still a slot. */
  bool is_converted = can_be_reference(from) ? !is_slot_type(to) || differ_in_hook_set(from, to)
                                             : TYPE_MAIN_VARIANT(from) != TYPE_MAIN_VARIANT(to);
  if (shows_references && is_converted)
    return judge_reference_pointer(pointer, from, shift, place, finder.uses_at(place));

  if (object && !shows_references)
    return trace_member(object, shift, place, finder);
  /* In `(struct node *)((char *)slot - 8)`, as container_of has it, the sum is a node. What `slot`
     pointed to says nothing about it. */
  if (shows_references && BINARY_CLASS_P(pointer) && !can_be_reference(from))
    return NO_HAZARD;
  /* In `library(n->next = (ref)slots)` the address has become a reference, which is harmless. */
  if (TREE_CODE(pointer) == MODIFY_EXPR && reference_annotation(TREE_TYPE(pointer)))
    return NO_HAZARD;
  for (tree source : pointer_sources(pointer))
    if (hazard found = trace(source, shift + displacement_of(pointer), place, finder))
      return found;
  return NO_HAZARD;
}

/* The same for a cast that GCC has folded away, as in `library((long *)(ref *)raw)`. For
   `(char *)(struct node *)raw + 8` it is not known whether the 8 was added before or after the
   cast, so that is quiet. */
hazard trace_folded_cast(tree pointer, const sink &place, const use_finder &finder) {
  tree from = type_before_cast(pointer);
  if (!from || holds_references(view_at(place)))
    return NO_HAZARD;
  tree inner = pointer;
  while (CONVERT_EXPR_P(inner))
    inner = TREE_OPERAND(inner, 0);
  if (BINARY_CLASS_P(inner) && !is_slot_type(from))
    return NO_HAZARD;
  return judge_reference_pointer(pointer, from, displacement_of(inner), place,
                                 finder.uses_at(place));
}

} // namespace

hazard hazard_at(const sink &place, const use_finder &finder) {
  hazard found = trace(place.value, {}, place, finder);
  return found ? found : trace_folded_cast(place.value, place, finder);
}

} // namespace g1wb
