/* SPDX-License-Identifier: MIT */
/* The objects that are written with no barrier: a library has kept an address in them, or they have
   a G1WB_ROOTS struct. Such an object no longer moves, and each collection takes it for written,
   but it dies as any other does. */
#ifndef G1WB_GC_EXPOSED_H
#define G1WB_GC_EXPOSED_H

#include "gc/common/state.h"

/* The barrier's exposure handler. */
void expose_object(void *address, size_t size);

/* The world is stopped. Returns the bytes of those objects. */
size_t dirty_exposed_objects(void);

#endif
