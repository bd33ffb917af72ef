/* SPDX-License-Identifier: MIT */
/* Which words of an object, or of a variable, are references. This needs the heap's lock. */
#ifndef G1WB_GC_LAYOUTS_H
#define G1WB_GC_LAYOUTS_H

#include "gc/common/memory.h"

enum word_kind {
  DATA = G1WB_WORD_DATA,
  EXACT = G1WB_WORD_EXACT,
  AMBIGUOUS = G1WB_WORD_AMBIGUOUS,
  MISALIGNED = G1WB_WORD_MISALIGNED /* only in variables */
};

/* An object's header has the number of its layout. A type's comes after these, and is like one. */
enum basic_layout {
  PLAIN = G1WB_GC_PLAIN_,
  TRACED = G1WB_GC_TRACED_,
  SLOTS = G1WB_GC_SLOTS_,
  BYTES = G1WB_GC_BYTES_,
  EPHEMERON
};
_Static_assert((int)TRACED == G1WB_LAYOUT_TRACED && (int)BYTES == G1WB_LAYOUT_BYTES, "as in abi.h");

enum { LAYOUT_BITS = 15, MOST_LAYOUTS = 1 << LAYOUT_BITS };

/* The first `head` words come once, and the others up to `length` again and again. */
struct layout {
  unsigned char only;            /* the kind that all its words have, or 0 */
  unsigned char like;            /* a basic_layout; SLOTS for a typed object with references */
  word first_edges, first_exact; /* a bit for each of the first words, for small objects */
  size_t head, length;
  size_t first_kind; /* its place in layout_kinds */
  size_t first_name; /* the same for its names */
};

/* The place among its kinds of the word with this INDEX. */
static inline size_t kind_index(const struct layout *layout, size_t index) {
  return index < layout->length
             ? index
             : layout->head + (index - layout->head) % MAX(layout->length - layout->head, 1);
}

extern INTERNAL struct array layouts, layout_kinds;

static inline const struct layout *layout_numbered(unsigned number) {
  return (const struct layout *)layouts.items + number;
}

/* abi.h gives the form of these, and of the plugin's texts. */
static inline const char *names_of(const struct layout *layout) {
  return layout_kinds.items + layout->first_name;
}

/* A VARIABLE's layout has a number at any rate. An object's is a basic one if there are too many.
 */
unsigned number_layout(const char *text, const char *names, bool is_for_variable);

/* Makes the basic ones, if that is still to be done. */
void add_basic_layouts(void);

#endif
