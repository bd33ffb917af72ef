/* SPDX-License-Identifier: MIT */
/* No finalizer may see an object that is unreachable and still has a weak handle. But a young
   collection cannot tell which old objects are reachable, and a marking keeps some that die while
   it lasts. So a finalizer that may lead to a handle's object waits, until a full collection or two
   markings in a row have found it dead. The world is stopped. */
#ifndef G1WB_GC_POSTPONING_H
#define G1WB_GC_POSTPONING_H

#include "watches.h"

/* For a finalizer whose object a walk of this generation has not reached. */
bool must_wait(struct watch *watch, enum generation generation);

/* Whether any has had to, since this was last cleared. */
extern INTERNAL bool has_postponed_finalizers;

#endif
