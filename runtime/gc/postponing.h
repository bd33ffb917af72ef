/* SPDX-License-Identifier: MIT */
/* No finalizer may see an object that is unreachable and still has a weak handle. But a young
   collection cannot tell which old objects are reachable, nor can a marking during which the handle
   was read. So such a finalizer waits for a collection that can. The world is stopped. */
#ifndef G1WB_GC_POSTPONING_H
#define G1WB_GC_POSTPONING_H

#include "watches.h"

/* Takes the finalizers that may lead to a handle's object from the list, from FIRST up to END. They
   watch their objects again, which this collection has kept. */
void postpone_finalizers(struct watch *first, const struct watch *end);

/* Whether any were, since the last marking began. */
extern INTERNAL bool has_postponed_finalizers;

#endif
