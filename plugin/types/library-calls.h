/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The library functions and builtins that write through a pointer argument: memcpy, qsort, read,
   memset, the atomic builtins and their like. */
#ifndef G1WB_TYPES_LIBRARY_CALLS_H
#define G1WB_TYPES_LIBRARY_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

/* What a function puts at its destination. */
enum library_effect {
  WRITES_BYTES,      /* anything, so a barrier must read it back: memcpy */
  MOVES_BYTES,       /* the same, and its origin may overlap them: memmove */
  SORTS,             /* the same, and the program's comparison function runs meanwhile: qsort */
  WRITES_NO_POINTER, /* one byte, repeated: memset */
  WRITES_VALUE,      /* its `value` argument: __atomic_store_n */
  WRITES_IF_TRUE,    /* the same if it returns true, else `second`: __atomic_compare_exchange_n */
  WRITES_IF_EQUAL    /* the same if it returns its argument 1: __sync_val_compare_and_swap */
};

/* A row of the table. The numbers are positions of arguments, or NO_ARGUMENT. */
const int NO_ARGUMENT = -1;
struct library_function {
  const char *name;
  library_effect effect;
  int destination;
  int second; /* another destination of the same size */
  int origin; /* what is copied */
  int value;
  int size;  /* with NO_ARGUMENT, the size ends the name, as in __atomic_store_8 */
  int count; /* multiplies the size */
};

/* One call of such a function. */
struct library_call {
  const library_function *callee;
  bool atomic;
  tree size;         /* in bytes */
  tree origin;       /* the argument that is copied from, or null */
  tree element_size; /* of a sort */
};

/* Whether a call is one of those in the table; if so, *CALL describes it. It goes by the callee's
   name, so that -fno-builtin changes nothing.

   A call through a pointer has no CALLEE. It is taken for memmove if the function TYPE is
   memmove's, and the emitted code then compares the pointer: see write::callee. */
bool match_library_call(tree callee, tree type, const std::vector<tree> &arguments,
                        library_call *call);

/* Whether the function type TYPE is `void *(void *, const void *, size_t)`. */
bool has_type_of_memmove(tree type);

/* Whether FUNCTION is in the table. It may be null. */
bool is_library_writer(tree function);

/* Whether FUNCTION is a header's inline version of one, as memcpy is under _FORTIFY_SOURCE. The
   barrier is at its calls, so it needs none inside. */
inline bool is_library_wrapper(tree function) {
  return DECL_EXTERNAL(function) && is_library_writer(function);
}

} // namespace g1wb

#endif
