/* SPDX-License-Identifier: MIT */
/* Reads memory outside the heap for a worker. The world is stopped. */
#ifndef G1WB_GC_SCANNING_H
#define G1WB_GC_SCANNING_H

#include "gc/trace/reach.h"

/* How many bytes of roots have been read since this was last cleared. */
extern INTERNAL size_t root_bytes;

/* It may be uninitialised or poisoned, or a thread in g1wb_gc_blocking may be writing it. */
word read_root(const word *place);

/* Each aligned word from BEGIN up to END is ambiguous. */
void reach_words(struct worker *worker, const void *begin, const void *end);

void reach_variable(struct worker *worker, void *begin, size_t size, unsigned layout);

/* Calls `read(worker, item)` where memory may have been unmapped unseen, and says whether it came
   to its end. All such calls come between the other two. */
void begin_risky_reads(void);
bool try_to_read(void (*read)(struct worker *worker, void *item), struct worker *worker,
                 void *item);
void end_risky_reads(void);

#endif
