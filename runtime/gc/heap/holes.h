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

/* A thread's own part of the heap, which it uses without the lock. That is its *claim*, from which
   it cuts one *tract* after another: all the holes in a few blocks. */
struct tract {
  struct span claim;  /* what is left of it; whole blocks, but for a region's first granule */
  bool is_one_hole;   /* the claim is */
  size_t first;       /* the first granule of the tract's blocks */
  size_t next, count; /* no block before the first of these has a hole left */
  /* A bit where each hole begins, and one after its end. Until clear_tract, each free granule's. */
  word edges[TRACT_SIZE / BLOCK_SIZE + 1];
};

static inline bool has_claim(const struct tract *tract) {
  return tract->claim.first < tract->claim.end;
}

/* The second zeroes the holes of a new tract, and gives each a start bit. */
void cut_tract(struct tract *tract);
void clear_tract(struct tract *tract);

/* If the claim is one hole that begins at END, this zeroes about a tract's worth of it, so that a
   row of objects can go on there. Returns the new end. */
size_t extend_row(struct tract *tract, size_t end);

/* Where all of the nursery is to become old untraced, threads *seal* each hole that they leave,
   while it is in their cache. Its objects, up to the granule TOP, get their start bits, and the
   rest becomes one dead object. So the pause has no row to walk. */
extern INTERNAL bool must_seal_holes;
void seal_hole(struct span hole, size_t top);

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
  while ((hole->first = take_edge(tract))) {
    if ((hole->end = take_edge(tract)) - hole->first >= least)
      return true;
    if (must_seal_holes)
      seal_hole(*hole, hole->first);
  }
  return false;
}

/* The rest needs the heap's lock. */

/* Cuts a tract of about WANTED bytes. If that is a region's size, it only claims the rest of one.
   Returns the bytes of both, or 0. */
size_t take_tract(struct tract *tract, unsigned stream, size_t wanted);

/* At least LEAST granules, and WANTED if they are at hand, from no region that MAY_MOVE. False if
   the heap has no such hole. */
bool take_span(unsigned stream, size_t least, size_t wanted, struct span *span);

/* After a collection. Small holes are slow to fill, so tracts avoid them until USED_BYTES are in
 * use. */
void search_from_the_bottom(size_t used_bytes);

#endif
