/* SPDX-License-Identifier: MIT */
/* Requests for a forced return: posted by any thread, taken by a check in the target thread. */
#include "lock.h"
#include "thread.h"

#include <errno.h>

static struct g1wb_thread *find_thread(g1wb_thread_id id) {
  struct g1wb_thread *thread = g1wb_threads;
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
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_INT, .integer = value});
}

int g1wb_force_return_float(g1wb_thread_id thread, float value) {
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_FLOAT, .single = value});
}

int g1wb_force_return_double(g1wb_thread_id thread, double value) {
  return post(thread, (struct g1wb_return_request){.kind = G1WB_RETURN_DOUBLE, .real = value});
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
  g1wb_lock();
  bool returning = thread->request.status == G1WB_EARLYRET_TAKEN && thread->request.kind;
  if (returning)
    set_status(thread, G1WB_EARLYRET_CANCELLED);
  g1wb_unlock();
  return returning ? 0 : ENOENT;
}

int g1wb_earlyret_take(unsigned kinds) {
  struct g1wb_thread *thread = g1wb_current_thread;
  g1wb_lock();
  bool pending = thread->request.status == G1WB_EARLYRET_PENDING;
  bool taken = pending && thread->request.kind & kinds;
  if (pending)
    set_status(thread, taken ? G1WB_EARLYRET_TAKEN : G1WB_EARLYRET_TYPE_MISMATCH);
  g1wb_unlock();
  return taken;
}

static struct g1wb_return_request finish(void) {
  struct g1wb_thread *thread = g1wb_current_thread;
  g1wb_lock();
  struct g1wb_return_request request = thread->request;
  if (request.status == G1WB_EARLYRET_TAKEN)
    thread->request.kind = 0;
  g1wb_unlock();
  return request;
}

void g1wb_earlyret_finish_void(void) {
  finish();
}

int64_t g1wb_earlyret_finish_int(void) {
  struct g1wb_return_request request = finish();
  /* A function that returns an annotated word accepts a reference too. */
  return request.kind == G1WB_RETURN_REF ? (intptr_t)request.reference : request.integer;
}

float g1wb_earlyret_finish_float(void) {
  return finish().single;
}

double g1wb_earlyret_finish_double(void) {
  return finish().real;
}

void *g1wb_earlyret_finish_ref(void) {
  return finish().reference;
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
