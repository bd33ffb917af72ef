/* SPDX-License-Identifier: MIT */
/* Requests for a forced return: posted by any thread, taken by a check in the target thread. */
#include "base/lock.h"
#include "base/release.h"
#include "queues/thread.h"

#include <errno.h>
#include <string.h>

/* Under the lock. */
static uintptr_t last_ticket;

static G1WB_THREAD_LOCAL bool is_held;

static struct g1wb_thread *find_thread(g1wb_thread_id id) {
  struct g1wb_thread *thread = id ? g1wb_threads : NULL;
  while (thread && thread->id != id)
    thread = thread->next;
  return thread;
}

static void set_status(struct g1wb_thread *thread, enum g1wb_earlyret_status status) {
  thread->request.status = status;
  if (status != G1WB_EARLYRET_PENDING && status != G1WB_EARLYRET_TAKEN)
    thread->request.kind = 0;
  g1wb_thread_set_return_pending(thread, status == G1WB_EARLYRET_PENDING);
}

static int post(g1wb_thread_id id, struct g1wb_return_request request) {
  g1wb_refuse_other_releases(); /* their checks, loaded by dlopen, would never see the request */
  g1wb_lock();
  struct g1wb_thread *thread = find_thread(id);
  int error = !thread ? ESRCH : thread->request.kind ? EBUSY : 0;
  if (!error) {
    thread->request = request;
    set_status(thread, G1WB_EARLYRET_PENDING);
  }
  g1wb_unlock();
  return error;
}

int g1wb_force_return_void(g1wb_thread_id thread) {
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_VOID});
}

int g1wb_force_return_int(g1wb_thread_id thread, int64_t value) {
  return post(thread,
              (struct g1wb_return_request){.kind = G1WB_RETURN_INT, .bits = (uint64_t)value});
}

int g1wb_force_return_float(g1wb_thread_id thread, float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_FLOAT, .bits = bits});
}

int g1wb_force_return_double(g1wb_thread_id thread, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_DOUBLE, .bits = bits});
}

int g1wb_force_return_ref(g1wb_thread_id thread, void *value) {
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_REF, .reference = value});
}

enum g1wb_earlyret_status g1wb_earlyret_status(g1wb_thread_id id) {
  g1wb_lock();
  const struct g1wb_thread *thread = find_thread(id);
  enum g1wb_earlyret_status status = thread ? thread->request.status : G1WB_EARLYRET_NONE;
  g1wb_unlock();
  return status;
}

int g1wb_earlyret_cancel(g1wb_thread_id id) {
  g1wb_lock();
  struct g1wb_thread *thread = find_thread(id);
  int error = !thread ? ESRCH : thread->request.status != G1WB_EARLYRET_PENDING ? ENOENT : 0;
  if (!error)
    set_status(thread, G1WB_EARLYRET_CANCELLED);
  g1wb_unlock();
  return error;
}

int g1wb_earlyret_abandon(void) {
  struct g1wb_thread *thread = g1wb_current_thread;
  is_held = false;
  g1wb_lock();
  bool returning = g1wb_is_returning(thread);
  if (returning)
    set_status(thread, G1WB_EARLYRET_CANCELLED);
  g1wb_unlock();
  return returning ? 0 : ENOENT;
}

int g1wb_earlyret_hold(void) {
  bool was_held = is_held;
  is_held = true;
  return was_held;
}

void g1wb_earlyret_restore(int held) {
  is_held = held;
}

uintptr_t g1wb_earlyret_claim(unsigned kinds) {
  struct g1wb_thread *thread = g1wb_current_thread;
  if (is_held || !atomic_load_explicit(&thread->return_pending, memory_order_relaxed))
    return 0;
  uintptr_t ticket = 0;
  g1wb_lock();
  if (thread->request.status == G1WB_EARLYRET_PENDING) {
    if (thread->request.kind & kinds)
      ticket = ++last_ticket ? last_ticket : ++last_ticket;
    thread->request.ticket = ticket;
    thread->request.frame = __builtin_frame_address(0);
    set_status(thread, ticket ? G1WB_EARLYRET_TAKEN : G1WB_EARLYRET_TYPE_MISMATCH);
  }
  g1wb_unlock();
  return ticket;
}

uintptr_t g1wb_earlyret_claim_void(void) {
  return g1wb_earlyret_claim(G1WB_RETURN_VOID);
}

uintptr_t g1wb_earlyret_claim_int(void) {
  return g1wb_earlyret_claim(G1WB_RETURN_INT);
}

uintptr_t g1wb_earlyret_claim_ref(void) {
  return g1wb_earlyret_claim(G1WB_RETURN_REF);
}

/* A cleanup handler may have moved its coroutine to another thread than took the request. */
int64_t g1wb_earlyret_redeem(uintptr_t ticket) {
  g1wb_lock();
  struct g1wb_thread *thread = g1wb_current_thread;
  if (thread->request.ticket != ticket)
    for (thread = g1wb_threads; thread && thread->request.ticket != ticket;)
      thread = thread->next;
  uint64_t bits = 0;
  if (thread) {
    /* One of the two is 0. A function that returns an annotated word accepts either. */
    bits = thread->request.bits | (uint64_t)(intptr_t)thread->request.reference;
    bool is_orphan = g1wb_is_returning(thread) && !thread->id;
    if (g1wb_is_returning(thread))
      thread->request.kind = 0;
    if (is_orphan)
      g1wb_thread_retire(thread);
  }
  g1wb_unlock();
  return (int64_t)bits;
}

void g1wb_visit_roots(void (*visit)(void **slot, void *data), void *data) {
  if (!visit)
    return;
  g1wb_lock();
  g1wb_thread_walkers++;
  for (struct g1wb_thread *thread = g1wb_threads; thread; thread = thread->next)
    if (thread->request.kind == G1WB_RETURN_REF) {
      g1wb_unlock();
      visit(&thread->request.reference, data);
      g1wb_lock();
    }
  g1wb_thread_walkers--;
  g1wb_notify();
  g1wb_unlock();
}
