/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A marker is a call that stands for a barrier while GCC optimises. GCC knows that it reads the
   slot and nothing else, so its store stays on the right side of it and little else is hindered. */
#ifndef G1WB_MARK_MARKER_H
#define G1WB_MARK_MARKER_H

#include "report/report.h"

namespace g1wb {

enum marker_shape {
  ONE_SLOT,
  ALIGNED_RANGE, /* any aligned word may be a slot */
  PACKED_RANGE,  /* a slot may begin at any byte */
  UNTYPED_RANGE  /* nothing is known */
};

/* Plugin arguments do not reach the link-time optimiser, so each marker carries its settings. */
struct marker_settings {
  unsigned region_shift : 5;
  unsigned card_shift : 4;
  unsigned queue : 1;
  unsigned region_filter : 1;
  unsigned heap_check : 1;
  unsigned stub : 1;
  unsigned elide : 1;
  unsigned side : 1;  /* a barrier_side */
  unsigned shape : 2; /* a marker_shape */
  unsigned misaligned : 1;
  unsigned merged : 1;           /* made from the markers of a loop, which were reported then */
  unsigned untyped : 1;          /* of a copy whose destination shows no reference */
  unsigned only_heap_values : 1; /* of what it overwrites, only addresses in the heap are logged */
  unsigned signal_safe : 1;      /* a G1WB_FORBID_BARRIER function can reach it */
};

/* Those of the command line. */
marker_settings current_settings(barrier_side side, marker_shape shape);

struct marker {
  gcall *call;
  marker_settings settings;
  tree address;
  tree operand; /* the value that was stored in one slot, or the size of a range */
  /* `operand != 0`. Nothing computes it: it is there for GCC to fold to a constant if it can. */
  tree nonzero;
  tree site; /* from open_site */

  bool is_post_slot() const {
    return settings.side == POST_WRITE && settings.shape == ONE_SLOT;
  }
};

/* A call, in GENERIC. */
tree build_marker(marker_settings settings, tree address, tree operand, tree site);

/* Whether STATEMENT is a marker; if so, *FOUND describes it. */
bool read_marker(gimple *statement, marker *found);

bool is_marker_function(tree function);

/* The markers of untyped copies call a function of their own, so the call graph shows them. */
bool is_untyped_marker_function(tree function);

/* Writes the settings of BARRIER back into its call. */
void update_settings(const marker &barrier);

/* Reports what became of a marker, and removes it. */
void retire_marker(const marker &done, reason why);

/* `young(object)` is its argument, and marks the moment when that was known to be young. It hides
   how an inlined allocator computed the address, so no other object's address derives from it. */
tree build_young_marker(tree object);
bool is_young_marker(const gimple *statement);

} // namespace g1wb

#endif
