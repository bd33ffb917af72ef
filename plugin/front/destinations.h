/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides what each call of memcpy or its like may write, while the types of its arguments can
   still be seen. The answer travels to mark/ on a temporary that takes the place of the argument:

     memcpy(node, from, n)   becomes   memcpy(tmp = node, from, n)

   A copy counts as a write of references unless its types prove otherwise. So a call that has no
   such temporary is an untyped copy, and gets a range barrier. */
#ifndef G1WB_FRONT_DESTINATIONS_H
#define G1WB_FRONT_DESTINATIONS_H

#include "front/pointees.h"
#include "types/library-calls.h"

namespace g1wb {

struct destination {
  /* slots.type is void if the bytes may be anything. It is null if they need no barrier, or if the
     chosen kind can give them none. */
  pointee slots;
  bool untyped;      /* the destination shows no reference; any type in SLOTS is the source's */
  bool from_text;    /* a string literal is copied */
  bool opted_out;    /* by G1WB_UNCHECKED or untyped-copies=off */
  bool is_uncovered; /* references may be written, and no barrier will follow */

  /* For an address that is lent to other code; see lent-addresses.h. The callee may keep it and
     write later, and may itself have been built with barriers. */
  bool is_lent, is_kept, may_have_barriers;
  HOST_WIDE_INT lent_bytes;
};

/* In the front end. POINTER is an argument of CALL. */
destination examine_destination(tree pointer, const library_call &call);

/* In the front end: gives the calls in FUNCTION their temporaries. */
void record_destinations(tree function);

/* The same for one ARGUMENT of any call. */
void record_destination(tree *argument, const destination &found);

/* In GIMPLE: what was recorded for an ARGUMENT of CALL. Each record can be taken once. */
destination take_destination(tree argument, const library_call &call);
bool take_lent_address(tree argument, destination *found);

} // namespace g1wb

#endif
