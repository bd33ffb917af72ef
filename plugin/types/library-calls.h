/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The library functions and builtins that write through a pointer argument. */
#ifndef G1WB_TYPES_LIBRARY_CALLS_H
#define G1WB_TYPES_LIBRARY_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

enum writer_effect {
  WRITES_BYTES,      /* whatever was written must be read back */
  SORTS,             /* the same, but the program's comparison function runs meanwhile */
  WRITES_NO_POINTER, /* it fills with one byte */
  WRITES_VALUE,      /* the VALUE argument */
  WRITES_IF_TRUE,    /* the same, if it returns true; else it writes SECOND */
  WRITES_IF_EQUAL    /* the same, if it returns its argument 1 */
};

/* The numbers are positions of arguments, or NO_ARGUMENT. */
const int NO_ARGUMENT = -1;
struct writer {
  const char *name;
  writer_effect effect;
  int destination;
  int second; /* another destination of the same size */
  int origin; /* what is copied */
  int value;
  int size;  /* with NO_ARGUMENT, the size is the suffix of the name */
  int count; /* multiplies the size */
};

/* A call of a writer. */
struct writer_call {
  const writer *callee;
  bool atomic;
  tree size;         /* in bytes */
  tree origin;       /* the argument that is copied from, or null */
  tree element_size; /* of a sort */
};

/* Recognises a call by the callee's name, so that -fno-builtin changes nothing. A call through a
   pointer has no CALLEE, and matches memmove if its function TYPE is memmove's. Only the running
   program can tell whether it is one: see write::callee. */
bool match_writer(tree callee, tree type, const std::vector<tree> &arguments, writer_call *call);

/* The same for a node of GENERIC, which need not be a call. Returns its destination arguments. A
   call through a pointer matches only after look_for_copy_pointers has found one. */
std::vector<tree *> writer_destinations(tree node, writer_call *call);

/* Notes whether the unit, with these FUNCTIONS, takes the address of memcpy or memmove. Without
   that hint, a callback of the same type is more likely `lookup(table, key, hash)`. */
void look_for_copy_pointers(const std::vector<tree> &functions);

/* Call before each function is parsed. */
void keep_writers_as_calls();

bool is_writer(tree function);

/* Whether FUNCTION is a header's inline wrapper of a writer, as under _FORTIFY_SOURCE. The barrier
   is at its calls, so it needs none inside. */
inline bool is_writer_wrapper(tree function) {
  return DECL_EXTERNAL(function) && is_writer(function);
}

} // namespace g1wb

#endif
