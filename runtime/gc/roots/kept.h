/* SPDX-License-Identifier: MIT */
/* Values that libc or the kernel holds for the program, and memory that it has made roots. Each is
   ambiguous, and is known by an owner, such as a stream, and a key. */
#ifndef G1WB_GC_KEPT_H
#define G1WB_GC_KEPT_H

#include "gc/trace/reach.h"

/* Under the lock. An entry with a size is memory at `value`, and any other is `value` itself. */
extern INTERNAL struct table kept;

/* Without the lock. VALUE replaces what the key had, and keeps nothing if it is no reference. */
void keep(const void *owner, uintptr_t key, const void *value);
void *stop_keeping(const void *owner, uintptr_t key); /* gives the value */
void keep_memory(const void *owner, void *begin, size_t size);
void release_all_of(const void *owner);

/* The world is stopped. */
void reach_kept(struct worker *worker);

#endif
