/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "escapes/hazards.h"

#include "base/arguments.h"
#include "front/casts.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

bool differ_in_hook_set(tree slot_type, tree other) {
  return options.barrier == BARRIER_HOOK && is_slot_type(other) &&
         hook_set_of(slot_type) != hook_set_of(other);
}

/* For a call of an ACTUAL function as if it were a DECLARED one. */
hazard hazard_of_call(tree actual, tree declared) {
  tree taken = TYPE_ARG_TYPES(actual);
  for (tree given = TYPE_ARG_TYPES(declared); given && taken; given = TREE_CHAIN(given)) {
    if (hazard found = hazard_of_conversion(TREE_VALUE(given), TREE_VALUE(taken)))
      return found;
    taken = TREE_CHAIN(taken);
  }
  return hazard_of_conversion(TREE_TYPE(actual), TREE_TYPE(declared));
}

/* `array[2]`, of an array that is longer than that. */
bool is_certain_element(tree object) {
  tree last = TREE_CODE(object) == ARRAY_REF ? array_ref_up_bound(object) : NULL_TREE;
  return last && TREE_CODE(last) == INTEGER_CST &&
         TREE_CODE(TREE_OPERAND(object, 1)) == INTEGER_CST &&
         tree_int_cst_le(TREE_OPERAND(object, 1), last);
}

/* A pointer to references, on its way to a sink. */
class reference_pointer {
public:
  /* POINTER points to FROM, and gets to PLACE moved by SHIFT. */
  reference_pointer(tree pointer, tree from, displacement shift, const sink &place);

  hazard judge(const std::vector<use> &uses) const;

private:
  hazard judge_use(const use &found) const;
  bool may_be_carved() const;
  bool harms_slots(const use &found, const use &bytes) const;
  bool harms_struct(const use &found, const use &bytes) const;
  tree slot_type_at(const use &bytes) const;
  bool runs_other_hook(const use &bytes) const;

  bool overlaps(const use &bytes) const {
    return m_is_struct ? overlaps_slot(m_from, bytes.begin, bytes.end - bytes.begin)
                       : bytes.end > 0;
  }

  const sink &m_place;
  tree m_from, m_to;
  displacement m_shift;
  bool m_is_struct;          /* FROM has slots, and is not one */
  bool m_is_indexed = false; /* &slots[i], in any spelling */
  bool m_index_varies;
  bool m_is_behind;          /* header + 1 */
  bool m_is_automatic;       /* its slots would get no barrier anyway */
  tree m_object = NULL_TREE; /* what the address was taken of */
};

reference_pointer::reference_pointer(tree pointer, tree from, displacement shift, const sink &place)
    : m_place(place), m_from(from), m_to(view_at(place)), m_shift(shift),
      m_is_struct(!can_be_reference(from)) {
  m_is_indexed = shift.bytes > 0 || shift.varies;
  m_index_varies = shift.varies;
  m_is_behind = TREE_CODE(pointer) == POINTER_PLUS_EXPR &&
                tree_int_cst_equal(TREE_OPERAND(pointer, 1), TYPE_SIZE_UNIT(from));
  for (; CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == POINTER_PLUS_EXPR;
       pointer = TREE_OPERAND(pointer, 0)) {
    m_is_indexed |= TREE_CODE(pointer) == POINTER_PLUS_EXPR;
    m_index_varies |= displacement_of(pointer).varies;
  }
  if (TREE_CODE(pointer) == ADDR_EXPR)
    m_object = TREE_OPERAND(pointer, 0);
  m_is_automatic = m_object ? auto_var_p(get_base_address(m_object)) : alloca_call_p(pointer);
  if (m_object && TREE_CODE(m_object) == ARRAY_REF) {
    m_is_indexed = true;
    m_index_varies |= !is_certain_element(m_object);
  }
}

/* Whether this may be the end of an array of slots, where other data begins. */
bool reference_pointer::may_be_carved() const {
  if (!m_is_indexed || POINTER_TYPE_P(m_to) || VOID_TYPE_P(m_to))
    return false;
  bool could_hold_its_bits = can_be_reference(m_to) || int_size_in_bytes(m_to) == 1 ||
                             (m_place.here.kind == STORE && POINTER_TYPE_P(m_place.here.type));
  if (!m_index_varies &&
      (can_be_reference(m_to) || AGGREGATE_TYPE_P(m_to) || (m_object && !m_shift.bytes)))
    return false; /* (long *)&slots[1] is a view of a slot */
  return !could_hold_its_bits ||
         (m_place.receiver && VAR_P(m_place.receiver) && !is_macro_temporary(m_place.receiver));
}

bool reference_pointer::harms_slots(const use &found, const use &bytes) const {
  bool is_bytes = int_size_in_bytes(m_to) == 1;
  if (may_be_carved())
    return found.kind == STORE && !found.is_member && (is_bytes || can_be_reference(m_to)) &&
           (found.value == COPIED ||
            (found.value == COMPUTED && !is_bytes && found.end == word_size()));
  if (found.kind == STORE)
    return overlaps(bytes);

  if (m_shift.bytes < 0 && !m_shift.varies &&
      (is_bytes || m_shift.bytes + int_size_in_bytes(m_to) <= 0))
    return false; /* a header */
  /* A reference is a value for the collector; and under tag=all, other units have barriers too. */
  if (annotation(m_place.type, ATTR_REF) ||
      ((is_bytes || VOID_TYPE_P(m_to)) && options.tag != TAG_ANNOTATED))
    return false;
  bool is_one_slot = m_is_indexed || (m_object && can_be_reference(TREE_TYPE(m_object)));
  return is_one_slot || !VOID_TYPE_P(m_to);
}

/* The slot of the struct that BYTES are, or null. A cast is how C chooses among a union's members.
 */
tree reference_pointer::slot_type_at(const use &bytes) const {
  if (bytes.end - bytes.begin != word_size())
    return NULL_TREE;
  std::vector<slot> slots = slots_within(m_from, bytes.begin, word_size());
  return slots.size() == 1 && !slots[0].in_union ? slots[0].type : NULL_TREE;
}

/* Casts between structs, and to bytes, are how C spells inheritance and allocation. So this asks
   for more than an overlap: what is written must be able to carry a reference. */
bool reference_pointer::harms_struct(const use &found, const use &bytes) const {
  if (found.kind == OUT_OF_SIGHT)
    return can_be_reference(m_to) && !annotation(m_place.type, ATTR_REF) && overlaps(bytes);
  bool is_pointer = POINTER_TYPE_P(found.type) && can_be_reference(found.type);
  if (found.is_member)
    return is_pointer && found.value != CONSTANT && slot_type_at(bytes);
  if (can_be_reference(found.type)) /* past the struct's end may be a derived struct's slots */
    return overlaps(bytes) ||
           (is_pointer && POINTER_TYPE_P(m_to) && bytes.begin >= int_size_in_bytes(m_from));
  if (m_is_behind && int_size_in_bytes(found.type) == 1)
    return false;
  return found.value == COPIED && !SCALAR_FLOAT_TYPE_P(found.type) && !m_shift.varies &&
         overlaps(bytes);
}

bool reference_pointer::runs_other_hook(const use &bytes) const {
  if (!m_is_struct && is_slot_type(bytes.type))
    return overlaps(bytes) && differ_in_hook_set(m_from, bytes.type);
  HOST_WIDE_INT size = int_size_in_bytes(bytes.type);
  if (!m_is_struct || bytes.end - bytes.begin != size)
    return false;
  for (const slot &written : slots_within(bytes.type, 0, size)) {
    use word = bytes;
    word.end = (word.begin += written.offset) + word_size();
    tree own = slot_type_at(word);
    if (own && !written.in_union && differ_in_hook_set(own, written.type))
      return true;
  }
  return false;
}

hazard reference_pointer::judge_use(const use &found) const {
  use bytes = m_shift.applied_to(found);
  if (m_is_automatic && found.kind != COPY_FROM)
    return NO_HAZARD;
  if (found.kind == COPY_FROM || found.kind == COPY_INTO)
    return overlaps(bytes) && (m_is_struct || !may_be_carved()) ? UNTYPED_COPY : NO_HAZARD;
  if (found.kind == STORE && holds_references(found.type))
    return runs_other_hook(bytes) ? OTHER_HOOK_SET : NO_HAZARD;
  if (m_is_struct ? harms_struct(found, bytes)
                  : !holds_references(m_to) && harms_slots(found, bytes))
    return PLAIN_WRITE;
  return NO_HAZARD;
}

hazard reference_pointer::judge(const std::vector<use> &uses) const {
  for (const use &found : uses)
    if (hazard result = judge_use(found))
      return result;

  /* A variable that views slots as plain words is a write waiting to happen. */
  bool is_kept =
      m_place.receiver ? !is_macro_temporary(m_place.receiver) : m_place.here.kind == OUT_OF_SIGHT;
  if (!is_kept || m_is_struct || !is_slot_type(m_from) || !can_be_reference(m_to) ||
      TYPE_READONLY(m_to) || m_shift.bytes < 0 || may_be_carved() ||
      annotation(m_place.type, ATTR_REF) || m_is_automatic)
    return NO_HAZARD;
  return !is_slot_type(m_to)                ? PLAIN_WRITE
         : differ_in_hook_set(m_from, m_to) ? OTHER_HOOK_SET
                                            : NO_HAZARD;
}

hazard trace(tree pointer, displacement shift, const sink &place, const use_finder &finder);

/* For the address of MEMBER, which is no slot itself. What is written there may be one all the
   same:
   `&((struct raw *)node)->next` is a view of it, and `&node->tag + 1` lies past the member. */
hazard trace_member(tree member, displacement shift, const sink &place, const use_finder &finder) {
  use bytes = {STORE, 0, 0, TREE_TYPE(member), COPIED, true};
  tree base = pointer_under(member, &bytes);
  if (!base || shift.varies || AGGREGATE_TYPE_P(bytes.type) || TREE_CODE(member) != COMPONENT_REF)
    return NO_HAZARD;
  if (shift.bytes)
    return can_be_reference(view_at(place))
               ? trace(base, shift + displacement{bytes.begin, false}, place, finder)
               : NO_HAZARD;
  if (!POINTER_TYPE_P(bytes.type))
    return NO_HAZARD;
  std::vector<use> uses = finder.uses_at(place);
  if (std::all_of(uses.begin(), uses.end(),
                  [](const use &found) { return found.kind == COPY_FROM; }))
    return NO_HAZARD;
  return trace(base, {}, {place.location, base, TREE_TYPE(base), NULL_TREE, bytes}, finder);
}

/* Goes back from the value at PLACE, through casts and offsets, to a pointer to references. */
hazard trace(tree pointer, displacement shift, const sink &place, const use_finder &finder) {
  tree to = view_at(place);
  tree object = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  tree from = object                               ? TREE_TYPE(object)
              : POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer))
                                                   : void_type_node;
  from = strip_array_types(from);
  bool is_flow = place.receiver || place.here.kind == OUT_OF_SIGHT;
  if (is_flow && TREE_CODE(from) == FUNCTION_TYPE && TREE_CODE(to) == FUNCTION_TYPE)
    if (hazard found = hazard_of_call(from, to))
      return found;
  if (is_flow && POINTER_TYPE_P(from) && !is_slot_type(from))
    if (hazard found = hazard_of_conversion(from, to))
      return found;

  bool puns_slot = object && can_be_reference(from) && overlapped_union(object);
  bool shows_references = holds_references(from) || puns_slot;
  bool is_converted = can_be_reference(from) ? !is_slot_type(to) || differ_in_hook_set(from, to)
                                             : TYPE_MAIN_VARIANT(from) != TYPE_MAIN_VARIANT(to);
  if (shows_references && is_converted)
    return reference_pointer(pointer, from, shift, place).judge(finder.uses_at(place));

  if (object && !shows_references)
    return trace_member(object, shift, place, finder);
  /* Where a sum gives a struct, as in container_of, the operand's type says nothing about it. */
  if (shows_references && BINARY_CLASS_P(pointer) && !can_be_reference(from))
    return NO_HAZARD;
  if (TREE_CODE(pointer) == MODIFY_EXPR && annotation(TREE_TYPE(pointer), ATTR_REF))
    return NO_HAZARD; /* it has become a value for the collector */
  for (tree source : pointer_sources(pointer))
    if (hazard found = trace(source, shift + displacement_of(pointer), place, finder))
      return found;
  return NO_HAZARD;
}

/* The same for a cast that GCC has folded away. Its offset is known only if nothing was added. */
hazard trace_folded_cast(tree pointer, const sink &place, const use_finder &finder) {
  tree from = type_before_cast(pointer);
  if (!from || holds_references(view_at(place)))
    return NO_HAZARD;
  tree inner = pointer;
  while (CONVERT_EXPR_P(inner))
    inner = TREE_OPERAND(inner, 0);
  if (BINARY_CLASS_P(inner) && !is_slot_type(from))
    return NO_HAZARD;
  return reference_pointer(pointer, from, displacement_of(inner), place)
      .judge(finder.uses_at(place));
}

} // namespace

hazard hazard_of_conversion(tree from, tree to) {
  if (!POINTER_TYPE_P(from) || !POINTER_TYPE_P(to) || VOID_TYPE_P(TREE_TYPE(to)))
    return NO_HAZARD;
  from = strip_array_types(TREE_TYPE(from));
  to = strip_array_types(TREE_TYPE(to));
  if (!is_slot_type(from))
    return hazard_of_conversion(from, to);
  if (TYPE_READONLY(to))
    return NO_HAZARD;
  return !holds_references(to)          ? PLAIN_WRITE
         : differ_in_hook_set(from, to) ? OTHER_HOOK_SET
                                        : NO_HAZARD;
}

hazard hazard_at(const sink &place, const use_finder &finder) {
  hazard found = trace(place.value, {}, place, finder);
  return found ? found : trace_folded_cast(place.value, place, finder);
}

} // namespace g1wb
