/* SPDX-License-Identifier: MIT */
/* Finds room for young objects and for copies: the lowest that will do, in free regions or between
   old objects. What it gives out has its young bits, and no start bit yet. */
#ifndef G1WB_GC_HOLES_H
#define G1WB_GC_HOLES_H

#include "objects.h"

/* Granules. */
struct span {
  size_t first, end;
};

/* A thread's buffer is cleared just before it is filled, so it should fit in the first cache. */
enum { TRACT_SIZE = 16 << 10 };

/* All the holes in a few blocks. One thread goes from each to the next, without the lock. */
struct tract {
  size_t first;       /* the first granule of its blocks */
  size_t next, count; /* no block before the first of these has a hole left */
  /* A bit where each hole begins, and one after its end. Until clear_tract, each free granule's. */
  word edges[TRACT_SIZE / BLOCK_SIZE + 1];
};

/* Zeroes the holes of a new tract, and gives each a start bit. It needs no lock either. */
void clear_tract(struct tract *tract);

ALWAYS_INLINE size_t take_edge(struct tract *tract) {
  for (; tract->next < tract->count; tract->next++) {
    word edges = tract->edges[tract->next];
    if (edges) {
      tract->edges[tract->next] = edges & (edges - 1);
      return tract->first + tract->next * WORD_BITS + lowest_bit(edges);
    }
  }
  return 0;
}

/* Passes over holes of fewer than LEAST granules. False if none is left. */
ALWAYS_INLINE bool next_hole_of(struct tract *tract, size_t least, struct span *hole) {
  while ((hole->first = take_edge(tract)))
    if ((hole->end = take_edge(tract)) - hole->first >= least)
      return true;
  return false;
}

/* The rest needs the heap's lock. */

/* Takes about WANTED bytes, and returns how many, or 0. */
size_t take_tract(struct tract *tract, size_t wanted);

/* At least LEAST granules, and WANTED if they are at hand, from no region that MAY_MOVE. False if
   the heap has no such hole. */
bool take_span(size_t least, size_t wanted, struct span *span);

/* After a collection. Small holes are slow to fill, so tracts avoid them until USED_BYTES are in
 * use. */
void search_from_the_bottom(size_t used_bytes);

#endif
