/* SPDX-License-Identifier: MIT */
/* Snapshot-at-the-beginning marking, for programs compiled with satb=on. */
#ifndef G1WB_MARKING_H
#define G1WB_MARKING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Other mutators are stopped. From now on, what a store overwrites in the heap is logged.
   EINVAL: no heap. EBUSY: already marking. ENOTSUP: compiled without satb=on. ENOMEM. */
int g1wb_marking_start(void);

/* Other mutators are stopped. Discards the values that were not drained. EINVAL: not marking. */
int g1wb_marking_stop(void);

/* Gets a word that was overwritten. It is not null, but it may be a tagged integer, or another
   member of a union, and it may come more than once. */
typedef void g1wb_value_visitor(void *value, void *data);

/* Other mutators are stopped, and no g1wb_marking_poll is running. Visits the values logged by
   every thread, and returns the count. Logged values are not roots, so drain before
   moving objects. */
size_t g1wb_marking_drain(g1wb_value_visitor *visit, void *data);

/* Mutators keep running. The same for the values handed over so far. */
size_t g1wb_marking_poll(g1wb_value_visitor *visit, void *data);

/* As g1wb_set_backlog_limit, for a mutator that finds more than `values` values waiting. `relieve`
   may poll them. EINVAL: no heap. */
int g1wb_set_marking_limit(size_t values, void (*relieve)(void *data), void *data);

/* Logs a value that was read from a weak reference, if marking is active. */
void g1wb_keep_alive(void *value);

/* Logs each aligned word that these heap bytes touch, before a write that the compiler
   cannot see. */
void g1wb_pre_range(void *begin, size_t size);

/* The pre-write barrier's slow path, as g1_wb_post is the post-write barrier's. */
struct g1wb_thread;
void g1_wb_pre(void *value, struct g1wb_thread *thread);

#ifdef __cplusplus
}
#endif

#endif
