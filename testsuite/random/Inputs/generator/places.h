/* SPDX-License-Identifier: MIT */
/* A program's variables, and random lvalues and values made from them. */
#ifndef PLACES_H
#define PLACES_H

#include "types.h"

/* A variable that points to the elements of an array. */
struct root {
  const char *name;
  const struct type *array;
  bool is_cursor;   /* it is assigned to, and may point where another root does */
  bool may_be_auto; /* its address differs from the model's, so it is never stored */
};

struct place {
  const char *code; /* null if no place was found */
  const struct type *type;
  const struct root *root;
  bool misaligned, in_union;
};

/* Prints the roots' declarations. */
void declare_roots(void);
const struct root *any_cursor(void);
/* One that is no cursor, and that CURSOR may be set to. */
const struct root *target_for(const struct root *cursor);

/* While it is not null, destinations are in this root. */
extern const struct root *focus;
/* How many loops are around; their counters are i1, i2... */
extern unsigned loop_depth;

typedef bool place_filter(struct place candidate);
struct place find_destination(place_filter *fits);
/* Of the same type, or for an array, of the same elements. It overlaps only element for element. */
struct place find_source(struct place destination);
/* Element or member INDEX. */
struct place part_of(struct place whole, unsigned index);
struct place element_at(struct place array, const char *index);

/* Whether a pointer to its type may be used to write it. */
bool is_addressable(struct place place);

/* Expressions. They have no side effect, and are often unknown to the compiler. */
const char *number_below(unsigned bound);
const char *condition(void);
const char *value_for(struct place slot);

#endif
