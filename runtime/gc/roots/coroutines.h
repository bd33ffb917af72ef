/* SPDX-License-Identifier: MIT */
/* The stacks that are no thread's own. All of this needs the heap's lock. */
#ifndef G1WB_GC_COROUTINES_H
#define G1WB_GC_COROUTINES_H

#include "gc/threads/mutators.h"
#include "gc/trace/reach.h"

/* Any thread may read it, to pass over all of this while it is false. */
extern INTERNAL atomic_bool has_coroutines;

/* The SIZE bytes from BEGIN are a stack, whose live part so far is from TOP up. It replaces those
   that it overlaps. ENOMEM. */
int add_stack(char *begin, size_t size, char *top);

/* Forgets those that overlap these bytes, and says whether there were any. */
bool remove_stacks(const char *begin, size_t size);

/* The stack that ADDRESS lies in: THREAD's own, or a coroutine's. Null if it is in none. */
struct stack *stack_at(struct mutator *thread, const char *address);

/* This thread is about to leave its stack, whose live part is from POSITION up. */
void note_departure(char *position);

/* The world is stopped. A coroutine whose stack is an object lives only as long as that, so the
   first function has its frames scanned as a part of it. The second reaches from the others. */
size_t dirty_stacks_in_heap(void);
void reach_suspended_stacks(struct worker *worker);

#endif
