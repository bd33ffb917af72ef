/* SPDX-License-Identifier: MIT */
/* The threads that the collector knows, and the heap's lock. */
#ifndef G1WB_GC_MUTATORS_H
#define G1WB_GC_MUTATORS_H

#include "gc/heap/holes.h"

#include <pthread.h>
#include <signal.h>

enum membership {
  UNKNOWN,
  LISTED, /* it has not called the collector, but a signal may stop it all the same */
  ATTACHED,
  DETACHED
};

/* A thread's own stack, or a coroutine's. */
struct stack {
  char *low, *high;
  char *top;       /* where it was last left for another; null if it never was */
  bool has_nested; /* another stack is a local array on it, so `top` only ever goes down */
};

/* See api/callbacks.c. */
struct callbacks {
  void *blocking_function, *called_again;
  unsigned awaiting_count; /* of the functions on the stack that may be given objects */
  int kept_ticket;
};

/* See <g1wb/gc.h>. */
struct stream {
  struct g1wb_gc_buffer_ *buffer;
  struct span hole;   /* the buffer, from its first object; `limit` may have been set to 0 */
  size_t taken_bytes; /* since the last pause */
  unsigned misses;    /* how many objects were too big for the buffer */
  struct tract tract;
};

struct mutator {
  struct mutator *next;
  pthread_t id;
  pid_t kernel_id;
  enum membership membership;
  atomic_uint state; /* see stopping.h */

  atomic_bool is_busy; /* it has the heap's lock or is filling a buffer, and must not be stopped */
  bool is_blocking;    /* in g1wb_gc_blocking */
  bool is_collecting, is_finalizing, is_making_own_thread;
  struct callbacks callbacks;
  unsigned char *is_inside; /* its g1wb_gc_is_inside_ */
  bool is_programs;         /* the main thread, or one that code with the plugin has made */
  bool may_park_in_waits;   /* it is in a callback, which has not called the collector yet */
  bool is_in_system_call;   /* the signal that has stopped it found it there */

  /* A signal of the program's that came while it was busy. */
  atomic_int deferred_signal;
  siginfo_t deferred_details;

  /* While it is parked: */
  char *position;       /* its registers and frames lie from here up */
  bool is_interrupted;  /* by a signal, so perhaps within an allocation or before a barrier */
  stack_t signal_stack; /* if it is on one */
  void *fake_stack;     /* AddressSanitizer's, or null */

  struct stack stack;
  char *handler_frame; /* of the outermost signal handler that it may be in */

  struct stream *streams; /* not in here, since dlopen has little room for thread-local variables */
  size_t outside_growth;  /* since it last took steps */
  uint64_t rests_until;   /* it takes no marking step before then */

  struct watch *due; /* the finalizers that its pauses have found, and that it is to run */
  struct thread_local_root *_Atomic thread_locals;
  atomic_size_t thread_local_count;
  struct store_log *store_log; /* under G1WB_GC_VERIFY */
  bool keeps_values;           /* libc holds one for it */
};

extern INTERNAL _Thread_local struct mutator self __attribute__((tls_model("initial-exec")));

/* Under the lock. */
extern INTERNAL struct mutator *mutators;
extern INTERNAL size_t mutator_count;

/* Whether a pause may stop a thread anywhere. If not, it waits for each at a safepoint. */
extern INTERNAL atomic_bool stops_by_signal;

/* Set after that, when the heap is ready. */
extern INTERNAL atomic_bool has_started;

static inline bool stops_at_safepoints(void) {
  return has_started && !stops_by_signal;
}

static inline bool takes_part(const struct mutator *thread) {
  return thread->membership == ATTACHED || (thread->membership == LISTED && stops_by_signal);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define FOR_EACH_MUTATOR(thread)                                                                   \
  for (struct mutator *thread = mutators; thread; (thread) = (thread)->next)                       \
    if (takes_part(thread))
/* NOLINTEND(bugprone-macro-parentheses) */

void raise_deferred_signal(void);

static inline void set_busy(bool is_busy) {
  atomic_signal_fence(memory_order_seq_cst);
  atomic_store_explicit(&self.is_busy, is_busy, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  if (!is_busy && __builtin_expect(self.deferred_signal, 0))
    raise_deferred_signal();
}

static inline void set_inside(bool is_inside) {
  __atomic_store_n(&g1wb_gc_is_inside_, is_inside, __ATOMIC_RELAXED);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define FOR_EACH_STREAM(stream, thread)                                                            \
  for (struct stream *stream = (thread)->streams; (stream) < (thread)->streams + STREAM_COUNT;     \
       (stream)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* So that its next allocation takes the slow path. */
static inline void close_buffers(struct mutator *thread) {
  FOR_EACH_STREAM(stream, thread)
  __atomic_store_n(&stream->buffer->limit, 0, __ATOMIC_SEQ_CST);
}

/* The granule of its next object, or 0 if it has no buffer. */
static inline size_t top_of(const struct stream *stream) {
  return stream->buffer->top ? granule_at((char *)stream->buffer->top + HEADER_SIZE) : 0;
}

static inline void leave_hole(const struct stream *stream) {
  if (must_seal_holes && stream->buffer->top)
    seal_hole(stream->hole, top_of(stream));
}

static inline void leave_tract(struct stream *stream) {
  if (must_seal_holes)
    next_hole_of(&stream->tract, SIZE_MAX, &(struct span){0});
}

static inline void drop_claim(struct stream *stream) {
  leave_tract(stream);
  stream->tract.count = stream->taken_bytes = 0;
  stream->tract.claim = (struct span){0};
}

static inline void drop_buffer(struct stream *stream) {
  leave_hole(stream);
  stream->buffer->top = 0;
  __atomic_store_n(&stream->buffer->limit, 0, __ATOMIC_RELAXED);
  drop_claim(stream);
}

static inline void drop_own_buffers(void) {
  FOR_EACH_STREAM(stream, &self)
  drop_buffer(stream);
}

void lock_heap(void);
bool try_to_lock_heap(void);
void unlock_heap(void);
void unlock_heap_and_stay_busy(void);

/* Returns `function(argument)`. The caller's registers are on its stack meanwhile, and `position`
   is set, so the function may park. */
void *with_registers_saved(void *(*function)(void *), void *argument);

/* An address below the caller's frame. All register windows have been saved above it. */
char *stack_pointer(void);

/* A thread that the collector does not list, and that takes no signal. This must not have the lock.
 */
int create_own_thread(pthread_t *thread, pthread_attr_t *attributes, void *(*function)(void *));

/* Finds this thread's stack. It gives 0 or an errno value, and must not have the lock. */
int find_own_stack(void);

#endif
