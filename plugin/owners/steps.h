/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a pointer in SSA form is made from others, as far as its home goes. */
#ifndef G1WB_OWNERS_STEPS_H
#define G1WB_OWNERS_STEPS_H

#include "mark/hook-marker.h"

namespace g1wb {

enum step_kind {
  FIXED,  /* &local, vm->stack, malloc():  it has these `homes` */
  SAME,   /* from + 1, &from->key:         it has the home of `from` */
  OBJECT, /* &from->fields[i], from->items: `from` is the address of the object */
  OWNED,  /* from->items, in no object:    it has the home of `from`, if that is an object */
  MERGE,  /* a PHI, as `?:` and loops make */
  PARAMETER
};

struct step {
  step_kind kind;
  tree from;
  unsigned homes;
};

inline step fixed_step(unsigned homes) {
  return {FIXED, NULL_TREE, homes};
}

/* For a GIMPLE value. */
step step_of(tree pointer);

/* What a call of FUN returns. Its `from` is a parameter's default SSA name, or null. */
void note_result(function *fun, const step &result);

/* For the buffer that the G1WB_OWNED member LVALUE points to. */
step step_of_buffer(tree lvalue);

/* POINTER with its offsets and casts removed: `p` for `(char *)&p->key + 8`. */
tree base_of(tree pointer);

/* The attribute NAME of the member or the global variable that LVALUE is, or is an element of. */
bool is_annotated_place(tree lvalue, const char *name);

/* Whether parameter INDEX of FUNCTION is G1WB_ROOTS, in its definition or in its prototype. */
bool is_roots_parameter(tree function, unsigned index);

/* The position of the parameter whose default SSA name is NAME. */
unsigned parameter_index(tree name);

/* The SSA names of the unit are about to change. */
void forget_steps();

} // namespace g1wb

#endif
