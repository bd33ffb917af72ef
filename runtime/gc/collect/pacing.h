/* SPDX-License-Identifier: MIT */
/* The policy for old objects: when marking begins, and how much of it the threads that allocate
   owe. All of this needs the heap's lock. */
#ifndef G1WB_GC_PACING_H
#define G1WB_GC_PACING_H

#include "nursery.h"

extern INTERNAL enum phase { IDLE, MARKING, SWEEPING } phase;

/* How much more may become old while the cycle is idle. */
extern INTERNAL size_t growth_before_marking;

/* A thread has taken BYTES for new objects, or for memory outside the heap. */
void count_growth(size_t bytes);

/* A pause has made BYTES old. */
void count_promotion(size_t bytes);

/* A large object begins as old, and all zeros. */
void note_born_old(char *object);

bool is_marking_due(void);

/* The first is for a marking's beginning, and the second for its end, or a full collection's. */
void begin_pacing(void);
void plan_next_marking(size_t live_bytes);

/* For each other pause of a marking: one that has tried to end it in vain, and one that has not. */
void hurry_marking(void);
void review_pace(void);

/* How much a pause may scan to end it. REWRITTEN bytes are written anew before each. */
size_t bytes_for_final_marking(size_t rewritten);

size_t step_bytes(void);
void count_marked(size_t bytes);

/* How many steps of marking are owed; less than none if helpers are ahead. */
double owed_steps(void);
bool is_far_behind(void);

/* How many bytes a thread may take before it owes a step. */
size_t bytes_per_step(void);

/* When this thread has taken the steps that it will for now. */
void rest_after_steps(void);

/* How many of the collector's threads have a processor that the program leaves idle. */
unsigned spare_helpers(void);

/* How much free memory is not worth giving back. */
size_t kept_bytes(void);

#endif
