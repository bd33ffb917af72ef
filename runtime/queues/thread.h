/* SPDX-License-Identifier: MIT */
/* A record for each thread that has needed one. Records live outside thread-local storage, so a
   thread that first stores after its last destructor has run leaves nothing dangling. */
#ifndef G1WB_QUEUES_THREAD_H
#define G1WB_QUEUES_THREAD_H

#include "queues/queue.h"

struct g1wb_return_request {
  enum g1wb_earlyret_status status;
  unsigned kind; /* G1WB_RETURN_*, until the request is dropped or its function returns; then 0 */
  uint64_t bits; /* of a number */
  void *reference;
  uintptr_t ticket;  /* once it is taken */
  const void *frame; /* an address on the stack of the function that took it */
};

struct g1wb_thread {
  struct g1wb_queue cards;
  struct g1wb_queue overwritten;
  _Atomic uintptr_t return_pending;
  struct g1wb_return_request request;
  bool is_unbuffered; /* its queues stay empty */
  g1wb_thread_id id;  /* 0 once the thread has ended, and only its request is left */
  struct g1wb_thread *next;
  struct g1wb_thread **link; /* what points to this record */
};
G1WB_ASSERT_WORD(struct g1wb_thread, cards, G1WB_THREAD_CARD_QUEUE);
G1WB_ASSERT_WORD(struct g1wb_thread, overwritten, G1WB_THREAD_SATB_QUEUE);
G1WB_ASSERT_WORD(struct g1wb_thread, return_pending, G1WB_THREAD_RETURN_PENDING);

/* Under the lock. */
extern struct g1wb_thread *g1wb_threads;

/* Under the lock. While this is not 0 no record is freed, so a walk can let go of the lock. */
extern unsigned g1wb_thread_walkers;

/* Without the lock. The caller's record, which is made on first use. Null if the thread is exiting,
   or there is no memory. */
struct g1wb_thread *g1wb_thread_attach(void);

/* Under the lock, which it may let go of meanwhile. Frees the record of a thread that has ended. */
void g1wb_thread_retire(struct g1wb_thread *thread);

/* Whether a function has taken the thread's request, and has not returned yet. */
static inline bool g1wb_is_returning(const struct g1wb_thread *thread) {
  return thread->request.status == G1WB_EARLYRET_TAKEN && thread->request.kind;
}

/* Under the lock. Hands over both of its queues. */
void g1wb_thread_flush(struct g1wb_thread *thread);

/* Under the lock. Keeps the thread's flag and the global count in step. */
void g1wb_thread_set_return_pending(struct g1wb_thread *thread, bool pending);

#endif
