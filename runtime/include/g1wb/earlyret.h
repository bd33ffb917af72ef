/* SPDX-License-Identifier: MIT */
/* Forced early return. None of this needs g1wb_init, and none of it is async-signal-safe. */
#ifndef G1WB_EARLYRET_H
#define G1WB_EARLYRET_H

#include <errno.h>
#include <pthread.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Never reused. 0 is no thread: g1wb_thread_self returns it only when memory has run out. */
typedef uint64_t g1wb_thread_id;
g1wb_thread_id g1wb_thread_self(void);

/* The next check that `thread` executes takes the request. ESRCH: the thread has ended.
   EBUSY: a request is pending, or its function has not yet returned; that request stands. */
int g1wb_force_return_void(g1wb_thread_id thread);
int g1wb_force_return_int(g1wb_thread_id thread, int64_t value); /* converted as by `return` */
int g1wb_force_return_float(g1wb_thread_id thread, float value);
int g1wb_force_return_double(g1wb_thread_id thread, double value);
int g1wb_force_return_ref(g1wb_thread_id thread, void *value);

enum g1wb_earlyret_status {
  G1WB_EARLYRET_NONE,
  G1WB_EARLYRET_PENDING,
  G1WB_EARLYRET_TAKEN,
  G1WB_EARLYRET_TYPE_MISMATCH,
  G1WB_EARLYRET_CANCELLED
};

/* The fate of the latest request; NONE for a thread that has ended. */
enum g1wb_earlyret_status g1wb_earlyret_status(g1wb_thread_id thread);

/* ESRCH: the thread has ended. ENOENT: no request is pending. */
int g1wb_earlyret_cancel(g1wb_thread_id thread);

/* Call it where a longjmp out of a cleanup handler lands. It ends this thread's unfinished forced
   return, which would otherwise keep its value alive and refuse new requests. Its status
   becomes CANCELLED. ENOENT: there is none. */
int g1wb_earlyret_abandon(void);

/* Other mutators are stopped. Offers each forced reference, from its request until its function
   has returned, by address, for a moving collector. */
void g1wb_visit_roots(void (*visit)(void **slot, void *data), void *data);

/* Locks a pthread_mutex_t * until the enclosing block is left, by a forced return too. */
#define G1WB_SCOPED_LOCK(mutex)                                                                    \
  pthread_mutex_t *const G1WB_LOCK_NAME_(__COUNTER__)                                              \
      __attribute__((cleanup(g1wb_scoped_unlock_), unused)) = g1wb_scoped_lock_(mutex)

/* The rest serves that macro. */
#define G1WB_LOCK_NAME_(number) G1WB_PASTE_(g1wb_lock_, number)
#define G1WB_PASTE_(left, right) left##right
#if __has_attribute(g1wb_no_earlyret) && !defined __cplusplus
#define G1WB_LOCK_STEP_ __attribute__((g1wb_no_earlyret)) static __inline__
#else
#define G1WB_LOCK_STEP_ static __inline__
#endif

G1WB_LOCK_STEP_ pthread_mutex_t *g1wb_scoped_lock_(pthread_mutex_t *g1wb_mutex) {
  int g1wb_error = pthread_mutex_lock(g1wb_mutex);
  return g1wb_error == 0 || g1wb_error == EOWNERDEAD ? g1wb_mutex : 0;
}

G1WB_LOCK_STEP_ void g1wb_scoped_unlock_(pthread_mutex_t *const *g1wb_held) {
  if (*g1wb_held)
    pthread_mutex_unlock(*g1wb_held);
}

#ifdef __cplusplus
}
#endif

#endif
