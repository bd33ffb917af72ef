/* SPDX-License-Identifier: MIT */
/* Random types. None has padding, whose bytes a union could turn into a slot of unknown value. */
#ifndef TYPES_H
#define TYPES_H

#include <stdbool.h>

enum kind { POINTER_SLOT, WORD_SLOT, DATA, ARRAY, STRUCT, UNION };
enum { MOST_MEMBERS = 6 };

/* The program has a typedef `NAME` and a `struct layout NAME_layout` for each. */
struct type {
  enum kind kind;
  const char *name;
  unsigned words;
  bool packed;
  bool has_atomic, has_union, has_packed; /* itself, or at any depth */
  unsigned length; /* of an array; or the number of members, named m0, m1... */
  const struct type *element;
  const struct type *members[MOST_MEMBERS];
};

extern const struct type pointer_slot, word_slot, atomic_pointer_slot, atomic_word_slot;

bool is_slot(const struct type *type);
bool is_record(const struct type *type);

/* These print definitions. */
void define_records(unsigned program);
const struct type *define_array(const struct type *element, unsigned length);

/* One of those that define_records made last. */
const struct type *any_record(void);

#endif
