/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A marker is a call that stands for a card barrier while GCC optimises:

     n->next = v;
     __g1wb_barrier_slot(&n->next, v, v != 0, settings, site);

   GCC is told that it reads the slot and nothing else. So the store stays on the right side of it,
   and little else is hindered. kinds/ adds markers, optimize/ removes some, and lower/ turns the
   rest into code. No marker is left in an object file, except in the bytecode for LTO. */
#ifndef G1WB_MARK_MARKER_H
#define G1WB_MARK_MARKER_H

#include "base/verdict.h"

namespace g1wb {

enum marker_shape {
  ONE_SLOT,
  ALIGNED_RANGE, /* any aligned word may be a slot */
  PACKED_RANGE,  /* a slot may begin at any byte */
  UNTYPED_RANGE  /* nothing is known */
};

/* Plugin arguments do not reach the link-time optimiser, so each marker carries its settings, as
   one integer. Raise MARKER_VERSION with any change to a marker, and leave `version` where it is:
   a link refuses LTO objects that have another. */
const unsigned MARKER_VERSION = 3;
struct marker_settings {
  unsigned region_shift : 5;
  unsigned card_shift : 4;
  unsigned queue : 1; /* steps 6 and 7 follow step 5 */
  unsigned region_filter : 1;
  unsigned heap_check : 1;
  unsigned stub : 1;
  unsigned elide : 1;
  unsigned side : 1;  /* a barrier_side */
  unsigned shape : 2; /* a marker_shape */
  unsigned misaligned : 1;
  unsigned merged : 1;           /* made from the markers of a loop, which were reported then */
  unsigned untyped : 1;          /* of a copy whose destination shows no reference */
  unsigned only_heap_values : 1; /* an old value is logged only if it is an address in the heap */
  unsigned signal_safe : 1;      /* a G1WB_FORBID_BARRIER function can reach it */
  unsigned fast : 1;             /* tune=fast */
  unsigned keeps_object : 1;     /* a signal may stop the thread before the barrier is done */
  unsigned rereads : 1;          /* its operand is what the slot holds, once it is weighed */
  unsigned may_be_unaligned : 1; /* as the word that a memcpy writes may be */
  unsigned is_prefiltered : 1;   /* a loop has judged the values of this range as it stored them */
  unsigned unused : 1;
  unsigned version : 4;

  bool has_filters() const {
    return !fast && !is_prefiltered;
  }

  /* The barrier of gc=, with the zones and sheets of abi.h. */
  bool is_collectors() const {
    return keeps_object && !queue;
  }
};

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

/* A call, in GENERIC. It sets the version. */
tree build_marker(marker_settings settings, tree address, tree operand, tree site);

/* A marker counts as no code at first, so that GCC inlines what it would with no barriers. After
   the inliner, this gives each its weight, and what would have counted as code too. */
unsigned weigh_markers(function *fun);

/* Under LTO, a link without the plugin would lower no marker. This makes that an error. It comes
   late, since GCC splits no function that has such a call. */
void forbid_unlowered_markers();

/* A marker for the SIZE bytes from the first slot of a loop to the end of its last. Loops are
   merged after LTO has read its objects, so no object has such a marker. */
tree build_loop_marker(marker_settings settings, tree begin, tree size, bool is_never_empty,
                       tree site);

/* Whether STATEMENT is a marker; if so, *FOUND describes it. */
bool read_marker(gimple *statement, marker *found);

bool is_marker_function(tree function);

/* The markers of untyped copies call a function of their own, so the call graph shows them. */
bool is_untyped_marker_function(tree function);

/* Writes the settings of BARRIER back into its call. */
void update_settings(const marker &barrier);

/* Removes a card or hook marker, and reports what became of it if SITE is not null. */
void retire_marker(gimple *statement, tree site, reason why);

inline void retire_marker(const marker &done, reason why) {
  retire_marker(done.call, done.settings.merged ? NULL_TREE : done.site, why);
}

/* `p = young(tmp)` gives its argument back, and marks the moment when that object was known to be
   young. It also hides the address from GCC. After an inlined `tmp = top; top += size;` GCC would
   otherwise compute the next object's address from this one's, and that object would pass for young
   too. */
tree build_young_marker(tree object);
bool is_young_marker(const gimple *statement);

/* `helper(roots(p))` gives its argument back too. Once the helper is inlined, it shows which of its
   stores are into roots. */
tree build_roots_marker(tree pointer);
bool is_roots_marker(const gimple *statement);

} // namespace g1wb

#endif
