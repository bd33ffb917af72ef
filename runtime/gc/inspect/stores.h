/* SPDX-License-Identifier: MIT */
/* Under G1WB_GC_VERIFY: the stores that a collection may overlook. Each is known by its place, and
   knows its object by its identity. All but the next three need the heap's lock. */
#ifndef G1WB_GC_STORES_H
#define G1WB_GC_STORES_H

#include "gc/threads/mutators.h"
#include "sites.h"

/* Returns the object. */
void *note_allocation(char *object, const char *file, unsigned line);

/* SIZE bytes have been copied, by g1wb_gc_realloc or by realloc. */
void note_resized_object(char *from, char *to, size_t size);
void note_moved_memory(uintptr_t from, char *to, size_t size);

/* Does nothing unless the heap is verified. */
void open_store_log(struct mutator *thread);
void close_store_log(struct mutator *thread);

/* The world is stopped, and nothing has moved yet. */
void read_store_logs(void);

/* After that. A place that was written unseen, as by qsort, keeps the site of the store before. */
void review_stores(void);

/* The site of the store that put VALUE into this PLACE of HOLDER, which is null outside the heap.
 */
struct site site_of_store(char *holder, const word *place, word value);

/* After a collection. The first is for each live object that has an identity. The second then puts
   traps where those stores have become stale. */
void note_survivor(char *object);
void check_stores(void);

#endif
