/* SPDX-License-Identifier: MIT */
/* Global, static and thread-local variables. A typed unit announces those that have pointers. In a
   plain program all writable memory of the loaded objects counts. */
#ifndef G1WB_GC_STATICS_H
#define G1WB_GC_STATICS_H

#include "gc/threads/mutators.h"
#include "gc/trace/reach.h"

/* The world is stopped. In a plain program the caller has the loader's lock, or no stopped thread
   can have it. */
void reach_statics(struct worker *worker);

/* Under the lock. The first may move the layouts. */
void add_unit(struct g1wb_gc_table_entry *entries, size_t count);
void remove_unit(struct g1wb_gc_table_entry *entries, size_t count);

/* Under the lock, for a thread that has ended. */
void forget_thread_locals(struct mutator *thread);

/* In a thread that is listed. It may be in a signal handler. */
void add_thread_local(void *begin, size_t size, const unsigned *layout);

/* For a new heap. */
void watch_for_exit(void);

/* The names of the variable that has PLACE at *OFFSET, or null. It goes through them all. */
const char *names_of_variable_at(const void *place, size_t *offset);

#endif
