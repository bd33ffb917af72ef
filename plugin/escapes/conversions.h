/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The hazards that two types show by themselves, whatever is done through the pointer. */
#ifndef G1WB_ESCAPES_CONVERSIONS_H
#define G1WB_ESCAPES_CONVERSIONS_H

#include "base/gcc-api.h"

namespace g1wb {

enum hazard {
  NO_HAZARD,
  PLAIN_WRITE,    /* a slot may be written with no barrier */
  OTHER_HOOK_SET, /* or with the hooks of another set */
  UNTYPED_COPY    /* references reach a copy that gets no barrier */
};

/* Whether a store through the slot type OTHER would run other hooks than one through SLOT_TYPE. */
bool differ_in_hook_set(tree slot_type, tree other);

/* For a FROM that is used as a TO, at any depth of pointers:

     ref **  as  struct node ***        PLAIN_WRITE
     ref **  as  weak_ref **            OTHER_HOOK_SET
     ref **  as  struct node *const **  none, since the slots cannot be written
     ref **  as  void *                 none; that is for the uses to decide  */
hazard hazard_of_conversion(tree from, tree to);

/* For a function of type ACTUAL that is called as a DECLARED one, as after
   `void plain(struct node **); void (*callback)(ref *) = plain;`. */
hazard hazard_of_call(tree actual, tree declared);

} // namespace g1wb

#endif
