/* SPDX-License-Identifier: MIT */
/* The one walk over an object's edges, whatever its layout. */
#ifndef G1WB_GC_EDGES_H
#define G1WB_GC_EDGES_H

#include "worker.h"

/* A bit for each edge among the first COUNT words, which are fewer than WORD_BITS. */
ALWAYS_INLINE word first_edges_of(const struct layout *layout, size_t count) {
  return layout->first_edges & (bit_of(count) - 1);
}

ALWAYS_INLINE void visit_by_mask(word *first, word edges, const struct layout *layout,
                                 edge_visitor *visit, void *data) {
  for (; edges; edges &= edges - 1) {
    unsigned index = (unsigned)lowest_bit(edges);
    visit(data, first + index, layout->first_exact >> index & 1);
  }
}

/* Visits the words from PLACE up to END, of something with this layout that begins at BEGIN. */
ALWAYS_INLINE void visit_layout(const struct layout *layout, const word *begin, word *place,
                                const word *end, edge_visitor *visit, void *data) {
  if (layout->only) {
    for (bool is_exact = layout->only == EXACT; layout->only != DATA && place < end; place++)
      visit(data, place, is_exact);
    return;
  }
  size_t index = (size_t)(place - begin);
  if (!index && (size_t)(end - place) < WORD_BITS) {
    visit_by_mask(place, first_edges_of(layout, (size_t)(end - place)), layout, visit, data);
    return;
  }
  const char *kinds = layout_kinds.items + layout->first_kind;
  for (index = kind_index(layout, index); place < end; place++) {
    if (kinds[index] != DATA)
      visit(data, place, kinds[index] == EXACT);
    if (++index == layout->length)
      index = layout->head;
  }
}

/* Has `trace` give worker->visit the slots from BEGIN up to END, and perhaps the others too. */
void visit_traced(struct worker *worker, char *object, char *begin, char *end);

/* The same for `roots`. */
void visit_program_roots(struct worker *worker);

/* Gives worker->visit the edges from BEGIN up to END. */
static inline void visit_edges(struct worker *worker, char *object, char *begin, char *end) {
  if (layout_of(object)->like == TRACED)
    visit_traced(worker, object, begin, end);
  else
    visit_layout(layout_of(object), (word *)object, (word *)begin, (word *)end, worker->visit,
                 worker);
}

/* To all but reach.c, only its value is an edge. A key that is no object never dies. */
struct g1wb_gc_ephemeron {
  void *key, *value;
  word has_object;
};

/* What the VALUE of an exact edge is. A slot with a tag that nothing judges may hold a number. */
enum meaning { NUMBER, REFERENCE, PERHAPS_REFERENCE };

static inline enum meaning meaning_of(word value) {
  if (config.is_reference)
    return config.is_reference(value) ? REFERENCE : NUMBER;
  return value % 8 == 0 && value - (word)heap.begin < heap.size ? REFERENCE : PERHAPS_REFERENCE;
}

__attribute__((weak)) void *__asan_get_current_fake_stack(void);
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **begin,
                                                         void **end);

#endif
