/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One form for every way in which a statement can write a reference: an assignment, a copy of a
   struct, memcpy, an atomic builtin, an asm output. All that follows in this folder and in kinds/
   works on it. */
#ifndef G1WB_MARK_WRITE_H
#define G1WB_MARK_WRITE_H

#include "base/verdict.h"
#include "front/pointees.h"

namespace g1wb {

/* One stretch of memory that is written. The examples are for `n->next = v`. Trees are GENERIC. */
struct write {
  site where;
  tree owner; /* `n`: the G1WB_OBJECT that the bytes lie in, or null if that is not certain */

  tree lvalue;  /* `n->next`: what the source wrote to, or into */
  tree address; /* `&n->next`: the first byte */
  tree size;    /* in bytes */
  tree value;   /* `v`; null if more than one word is written, or the word must be read back */
  tree origin;  /* the address of the memory that is copied, if any is */

  /* The type that holds the slots, and how the bytes lie in it. slots.type is void if that is
     unknown. */
  pointee slots;

  bool untyped;    /* `memcpy(bytes, from, n)`: any type in `slots` is that of `origin` */
  bool opted_out;  /* by G1WB_UNCHECKED or untyped-copies=off */
  bool in_union;   /* slots of other members may be overwritten too */
  bool misaligned; /* it is in a packed struct, though its own type is aligned */
  bool atomic;
  bool no_pointer; /* it stores zeros, a fill byte, a floating-point value or a string literal */
  bool is_move;    /* it may destroy the only other copy of what it writes, as memmove may */

  /* `strtol(text, &n->next, 10)`: the address is lent to code that may have no barriers. That need
     not write at all, and the address may be null. */
  bool is_lent;
  bool is_kept;       /* that code may also write there after it has returned */
  tree unsure_callee; /* that code, if only the runtime can tell whether it has barriers */

  /* For `copy(to, from, n)` through a pointer: that pointer. It is a write only if the pointer
     turns out to be memcpy or memmove. Otherwise null. */
  tree callee;

  /* For a compare-and-swap: the write happened only if `result COMPARISON OUTCOME`.
     Otherwise null. */
  tree outcome;
  tree_code comparison;
};

/* Bit-fields have no address, so a write to one counts as a write to what contains it. */
inline tree addressable_part(tree lvalue) {
  while (TREE_CODE(lvalue) == BIT_FIELD_REF ||
         (TREE_CODE(lvalue) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(lvalue, 1))))
    lvalue = TREE_OPERAND(lvalue, 0);
  return lvalue;
}

} // namespace g1wb

#endif
