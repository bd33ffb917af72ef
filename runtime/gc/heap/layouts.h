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

/* The first `head` words come once, and the others up to `length` again and again. */
struct layout {
  size_t head, length;
  size_t first_kind;             /* its place in layout_kinds */
  unsigned char only;            /* the kind that all its words have, or 0 */
  word first_edges, first_exact; /* a bit for each of the first words, for small objects */
};

/* The place among its kinds of the word with this INDEX. */
static inline size_t kind_index(const struct layout *layout, size_t index) {
  return index < layout->length
             ? index
             : layout->head + (index - layout->head) % MAX(layout->length - layout->head, 1);
}

/* An object's header has the number of its layout. A type's comes after these. */
enum {
  PLAIN = G1WB_GC_PLAIN_,
  TRACED = G1WB_GC_TRACED_,
  SLOTS = G1WB_GC_SLOTS_,
  BYTES = G1WB_GC_BYTES_
};
_Static_assert((int)SLOTS == G1WB_LAYOUT_SLOTS && (int)BYTES == G1WB_LAYOUT_BYTES, "as in abi.h");

extern INTERNAL struct array layouts, layout_kinds;

static inline const struct layout *layout_numbered(unsigned number) {
  return (const struct layout *)layouts.items + number;
}

/* The number for a text of the plugin's, whose form abi.h gives. */
unsigned number_layout(const char *text);

/* Makes the first four, if that is still to be done. */
void add_basic_layouts(void);

#endif
