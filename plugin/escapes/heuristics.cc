/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The heuristics of the escape warnings, each with a line of C. Those lines use these names:

     struct node { long tag; ref next; } *n;
     ref v, *slots;
     size_t k;  */
#include "escapes/heuristics.h"

#include "escapes/pointer-uses.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* `array[2]`, of an array that is longer than that. */
bool is_certain_element(tree object) {
  tree last = TREE_CODE(object) == ARRAY_REF ? array_ref_up_bound(object) : NULL_TREE;
  return last && TREE_CODE(last) == INTEGER_CST &&
         TREE_CODE(TREE_OPERAND(object, 1)) == INTEGER_CST &&
         tree_int_cst_le(TREE_OPERAND(object, 1), last);
}

bool is_byte(tree type) {
  return int_size_in_bytes(type) == 1;
}

class reference_pointer {
public:
  reference_pointer(tree pointer, tree from, displacement shift, const sink &place);

  hazard judge_use(const use &found) const;
  hazard judge_kept_view() const;

private:
  /* FOUND and BYTES are one use, counted from two places. After `char *p = (char *)n + 8;` the
     store `p[1] = c` has FOUND at byte 1 of p, and BYTES at byte 9 of n. */
  bool may_be_carved() const;
  bool harms_carved_slots(const use &found) const;
  bool harms_slots(const use &found, const use &bytes) const;
  bool harms_struct(const use &found, const use &bytes) const;
  tree slot_type_at(const use &bytes) const;
  bool runs_other_hook(const use &bytes) const;

  /* Nothing says where an array of slots ends, so all bytes from the pointer on count as slots. */
  bool overlaps(const use &bytes) const {
    return m_is_struct ? overlaps_slot(m_from, bytes.begin, bytes.end - bytes.begin)
                       : bytes.end > 0;
  }

  /* `ref inner = (ref)&n->next` makes a reference, which is not used to write the slot. */
  bool becomes_reference() const {
    return reference_annotation(m_place.type);
  }

  const sink &m_place;
  tree m_from, m_to; /* what the pointer points to before and after */
  displacement m_shift;
  bool m_is_struct;          /* FROM has slots, and is not one */
  bool m_is_indexed;         /* &slots[k] or slots + 1, in any spelling */
  bool m_index_varies;       /* it may be the array's end */
  bool m_is_past_struct;     /* n + 1 */
  bool m_is_root;            /* &local or &roots->member, whose slots would get no barrier anyway */
  tree m_object = NULL_TREE; /* x, if the pointer is &x */
};

reference_pointer::reference_pointer(tree pointer, tree from, displacement shift, const sink &place)
    : m_place(place), m_from(from), m_to(view_at(place)), m_shift(shift),
      m_is_struct(!can_be_reference(from)) {
  m_is_indexed = shift.bytes > 0 || shift.varies;
  m_index_varies = shift.varies;
  m_is_past_struct = TREE_CODE(pointer) == POINTER_PLUS_EXPR &&
                     tree_int_cst_equal(TREE_OPERAND(pointer, 1), TYPE_SIZE_UNIT(from));
  for (; CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == POINTER_PLUS_EXPR;
       pointer = TREE_OPERAND(pointer, 0)) {
    m_is_indexed |= TREE_CODE(pointer) == POINTER_PLUS_EXPR;
    m_index_varies |= displacement_of(pointer).varies;
  }
  if (TREE_CODE(pointer) == ADDR_EXPR)
    m_object = TREE_OPERAND(pointer, 0);
  m_is_root = m_object ? auto_var_p(get_base_address(m_object)) : alloca_call_p(pointer);
  m_is_root |= m_object && is_member_of_roots(m_object);
  if (m_object && TREE_CODE(m_object) == ARRAY_REF) {
    m_is_indexed = true;
    m_index_varies |= !is_certain_element(m_object);
  }
}

/* Whether the pointer may be the end of an array of slots, where the same block goes on with other
   data. Runtimes lay out tables so: `unsigned *lengths = (unsigned *)&slots[k];`. */
bool reference_pointer::may_be_carved() const {
  /* (unsigned *)slots      not carved: it is the first slot
     (void **)&slots[k]     not carved: it is the usual way to pass one slot
     (void *)&slots[k]      the same  */
  if (!m_is_indexed || POINTER_TYPE_P(m_to) || VOID_TYPE_P(m_to))
    return false;
  /* A constant index names a slot in these, so they are not carved:

       (long *)&slots[1]
       (struct raw *)&slots[1]
       (unsigned *)&table->items[1]  */
  if (!m_index_varies &&
      (can_be_reference(m_to) || AGGREGATE_TYPE_P(m_to) || (m_object && !m_shift.bytes)))
    return false;
  /* Words, bytes and pointer members could carry a reference. They count as carved only where a
     variable names the new array:

       long *hashes = (long *)&slots[k];         carved
       library((long *)&slots[k]);               not carved
       ((struct raw *)&slots[k])->pointer = p;   not carved  */
  bool could_carry_reference = can_be_reference(m_to) || is_byte(m_to) ||
                               (m_place.here.kind == STORE && POINTER_TYPE_P(m_place.here.type));
  return !could_carry_reference ||
         (m_place.receiver && VAR_P(m_place.receiver) && !is_macro_temporary(m_place.receiver));
}

/* After `long *w = (long *)&slots[k];` only a store that looks like one of a reference is reported:

     w[i] = (long)v;  or  w[i] = from[i];   reported, and the same for bytes
     *w = k + 1;                            reported: one word, right at the slot
     w[i] = k + 1;  or  w[i] = 0;           quiet: an array of numbers  */
bool reference_pointer::harms_carved_slots(const use &found) const {
  if (found.kind != STORE || found.is_member || !(is_byte(m_to) || can_be_reference(m_to)))
    return false;
  return found.value == COPIED ||
         (found.value == COMPUTED && !is_byte(m_to) && found.end == word_size());
}

/* For a pointer to slots. */
bool reference_pointer::harms_slots(const use &found, const use &bytes) const {
  if (may_be_carved())
    return harms_carved_slots(found);
  /* `((long *)slots)[1] = k` is reported, and `((long *)slots)[-1] = k` is not. */
  if (found.kind == STORE)
    return overlaps(bytes);

  /* From here on the pointer goes out of sight. `library((char *)slots - 16)` passes a header. */
  if (m_shift.bytes < 0 && !m_shift.varies &&
      (is_byte(m_to) || m_shift.bytes + int_size_in_bytes(m_to) <= 0))
    return false;
  if (becomes_reference())
    return false;
  /* Under tag=all, `library((void *)&n->next)` is quiet: the library was built that way too, so its
     stores of pointers have barriers. */
  if ((is_byte(m_to) || VOID_TYPE_P(m_to)) && !slots_need_annotation())
    return false;
  /* library((void *)&slots[k])   reported
     library((char *)slots)       reported
     library((void *)slots)       quiet: that is how a whole array goes to realloc or fwrite  */
  bool is_one_slot = m_is_indexed || (m_object && can_be_reference(TREE_TYPE(m_object)));
  return is_one_slot || !VOID_TYPE_P(m_to);
}

/* The type of the struct's slot that BYTES are exactly, or null. A slot in a union does not count,
   since `((struct string *)value)->text = s` is how C chooses another member. */
tree reference_pointer::slot_type_at(const use &bytes) const {
  if (bytes.end - bytes.begin != word_size())
    return NULL_TREE;
  std::vector<slot> slots = slots_within(m_from, bytes.begin, word_size());
  return slots.size() == 1 && !slots[0].in_union ? slots[0].type : NULL_TREE;
}

/* For a pointer to a struct with slots. Casts between structs, and to bytes, are how C spells
   inheritance and allocation. So an overlap is not enough: what is written must be able to carry a
   reference. */
bool reference_pointer::harms_struct(const use &found, const use &bytes) const {
  /* `library((long *)n)` is reported. `library((char *)n)` and `library((struct base *)n)`
     are not. */
  if (found.kind == OUT_OF_SIGHT)
    return can_be_reference(m_to) && !becomes_reference() && overlaps(bytes);
  /* `((struct raw *)n)->pointer = p` is reported if that member lies on a slot. Storing NULL there
     is not, and nor is `((struct cell *)n)->number = k`. */
  bool is_pointer = POINTER_TYPE_P(found.type) && can_be_reference(found.type);
  if (found.is_member)
    return is_pointer && found.value != CONSTANT && slot_type_at(bytes);
  /* `((long *)n)[1] = k` lands on a slot. `((void **)n)[2] = p` lands past the struct, where a
     derived struct may have one. */
  if (can_be_reference(found.type))
    return overlaps(bytes) ||
           (is_pointer && POINTER_TYPE_P(m_to) && bytes.begin >= int_size_in_bytes(m_from));
  /* `((char *)(n + 1))[i] = text[i]` fills a payload. */
  if (m_is_past_struct && is_byte(found.type))
    return false;
  /* `((char *)n)[8] = from[8]` copies part of a slot. A constant, a computed number or a double is
     taken for other data, and so is what goes to `(char *)n + k`. */
  return found.value == COPIED && !SCALAR_FLOAT_TYPE_P(found.type) && !m_shift.varies &&
         overlaps(bytes);
}

/* For a store that does get a barrier. */
bool reference_pointer::runs_other_hook(const use &bytes) const {
  /* *(weak_ref *)slots = v */
  if (!m_is_struct && is_slot_type(bytes.type))
    return overlaps(bytes) && differ_in_hook_set(m_from, bytes.type);
  /* `((struct weak_node *)n)->next = v`, or a copy of a whole weak_node, at a known position. */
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
  /* `library((void **)&local)` is harmless. But `copy(to, &local, size)` may fill the heap
     from it. */
  if (m_is_root && found.kind != COPY_FROM)
    return NO_HAZARD;
  /* `copy(slots, from, size)` or `copy(to, slots, size)`, where copy's own memcpy gets
     no barrier. */
  if (found.kind == COPY_FROM || found.kind == COPY_INTO)
    return overlaps(bytes) && (m_is_struct || !may_be_carved()) ? UNTYPED_COPY : NO_HAZARD;
  if (found.kind == STORE && holds_references(found.type))
    return runs_other_hook(bytes) ? OTHER_HOOK_SET : NO_HAZARD;
  if (m_is_struct)
    return harms_struct(found, bytes) ? PLAIN_WRITE : NO_HAZARD;
  /* `(struct pair *)slots` still shows references, so it is checked wherever it loses them. */
  return !holds_references(m_to) && harms_slots(found, bytes) ? PLAIN_WRITE : NO_HAZARD;
}

/* `struct node **p = &n->next;` is reported even if no write through p is seen, since there is
   little else to do with it. The same goes for `uintptr_t *`, and for a pointer to another set's
   slots. */
hazard reference_pointer::judge_kept_view() const {
  bool is_kept =
      m_place.receiver ? !is_macro_temporary(m_place.receiver) : m_place.here.kind == OUT_OF_SIGHT;
  bool is_writable_word = can_be_reference(m_to) && !TYPE_READONLY(m_to);
  bool is_at_heap_slot =
      !m_is_struct && is_slot_type(m_from) && m_shift.bytes >= 0 && !may_be_carved() && !m_is_root;
  if (!is_kept || !is_writable_word || !is_at_heap_slot || becomes_reference())
    return NO_HAZARD;
  return !is_slot_type(m_to)                ? PLAIN_WRITE
         : differ_in_hook_set(m_from, m_to) ? OTHER_HOOK_SET
                                            : NO_HAZARD;
}

} // namespace

hazard judge_reference_pointer(tree pointer, tree from, displacement shift, const sink &place,
                               const std::vector<use> &uses) {
  reference_pointer subject(pointer, from, shift, place);
  for (const use &found : uses)
    if (hazard result = subject.judge_use(found))
      return result;
  return subject.judge_kept_view();
}

} // namespace g1wb
