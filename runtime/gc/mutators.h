/* SPDX-License-Identifier: MIT */
/* The attached threads, the heap's lock, and how one thread stops the others. */
#ifndef G1WB_GC_MUTATORS_H
#define G1WB_GC_MUTATORS_H

#include "watches.h"

#include <pthread.h>

enum mutator_state { DETACHED, RUNNING, BLOCKED, COLLECTING };

struct mutator {
  struct mutator *next;
  pthread_t id;
  enum mutator_state state;
  struct g1wb_gc_buffer_ *buffer;
  char *stack_low, *stack_high;
  char *stack_top;   /* while it is stopped, its references lie from here to stack_high */
  void *fake_stack;  /* AddressSanitizer's, or null */
  struct watch *due; /* the finalizers that its pauses have found, and that it is to run */
  bool is_finalizing;
  atomic_bool is_at_lock;   /* it has the heap's lock, or is about to */
  char *dirt;               /* new room that it is clearing without the lock */
  _Atomic size_t dirt_size; /* 0 once that is done */
};

extern INTERNAL _Thread_local struct mutator self __attribute__((tls_model("initial-exec")));

/* Under the lock. */
extern INTERNAL struct mutator *mutators;
extern INTERNAL size_t mutator_count;

/* Set in the child of a fork. A thread that has vanished may have been between a store and its
   barrier, so only a full collection is safe. */
extern INTERNAL bool barriers_are_in_doubt;

void lock_heap(void);
bool try_lock_heap(void);
void unlock_heap(void);

/* Under the lock, once the heap is ready. ENOMEM. */
int admit_threads(void);

/* Whether this thread may call FUNCTION now. If not, the first says why, and the second aborts. */
bool may_call(const char *function);
void check_may_call(const char *function);

/* Returns `function(argument)`. The caller's registers are on its stack meanwhile, and stack_top is
   set, so the function may stop. */
void *with_registers_saved(void *(*function)(void *), void *argument);

/* These need the lock and with_registers_saved. The first waits out a pause that another thread has
   asked for, and says whether there was one. The second needs there to be none. */
bool sit_out_pause(void);
void stop_the_world(void);
void restart_the_world(void);

bool is_stop_requested(void);

__attribute__((weak)) void *__asan_get_current_fake_stack(void);

#endif
