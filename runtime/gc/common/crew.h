/* SPDX-License-Identifier: MIT */
/* Shares a pause's work with the threads that would only wait for its end: those of the program
   that it has stopped, and the collector's own. The pause never waits for one to come. */
#ifndef G1WB_GC_CREW_H
#define G1WB_GC_CREW_H

#include "state.h"

enum { MOST_WORKERS = 64 };

/* How many threads may work for the collector at once. It changes under the heap's lock. */
extern INTERNAL atomic_uint crew_size;

/* How many of them are the collector's own, at most. Under that lock. */
extern INTERNAL unsigned helper_count;

/* For a pause: until the second call, others may call JOB, each at most once. That returns when all
   have. JOB must divide the work by itself. */
void offer_job(void (*job)(void));
void withdraw_job(void);

/* Both calls, with one of JOB between them. */
void share_job(void (*job)(void));

/* For a thread that has a processor to itself: takes the jobs that are offered while *WORD has a
   bit of MASK. It gives up if there is none for long. */
void stand_by(const atomic_uint *word, unsigned mask);

/* The collector's own threads sleep until this changes. */
extern INTERNAL atomic_uint helper_calls;
void call_helpers(unsigned count);
void await_call(unsigned seen);

/* For each turn of a loop that waits a short while for another thread. */
void relax(unsigned turn);

/* Before each pause, and in the child of a fork. */
void reset_crew(bool is_child);

/* In nanoseconds, or 0 for no limit. */
void wait_while(atomic_uint *place, unsigned value, long time);
void wake(atomic_uint *place, unsigned count);

#endif
