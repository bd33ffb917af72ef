/* SPDX-License-Identifier: MIT */
/* A checked program behaves as a plain one: its threads end and are cancelled, exceptions pass
   through it, and its descriptors are its own. */
// REQUIRES: checker
// RUN: %each(-O0 -O2 "-O2 -fexceptions") %check-cc $flag %s -o %t && %run %t 2>&1 | count 0
// RUN: not %run %t jump 2>&1 | grep 'checking stopped early: a signal handler or a callback jumped out'
// NOLINT-FILE: it calls what only --check-barriers declares
#define _GNU_SOURCE
#include "Inputs/toy.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <unistd.h>

TOY_FUNCTION void store(void) {
  ref owner = new_object(), value = new_object();
  owner->left = value;
  barrier(owner, value);
  safepoint();
  free(owner);
  free(value);
}

static atomic_int stage, cleanups;

static void clean_up(void *unused) {
  (void)unused;
  store();
  cleanups++;
}

static void leave_thread(void) {
  store();
  pthread_exit(NULL);
}

/* The C library frees `once` for another try only if its own unwinder runs. */
static void *exit_inside_once(void *once) {
  pthread_cleanup_push(clean_up, NULL);
  pthread_once(once, leave_thread);
  pthread_cleanup_pop(0);
  return NULL;
}

/* The checker must add no point of cancellation. */
static void *store_while_cancelled(void *unused) {
  pthread_cleanup_push(clean_up, NULL);
  while (stage != 1)
    ;
  store();
  stage = 2;
  pthread_testcancel();
  pthread_cleanup_pop(0);
  return unused;
}

/* Most of its time is spent in the checker, with the lock. */
static void *store_until_cancelled(void *owner) {
  ref value = new_object();
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (;; stage = 1) {
    barrier(owner, value);
    ((ref)owner)->left = value;
    safepoint();
  }
  return NULL;
}

static void end_threads(void) {
  pthread_t thread;
  void *result;
  pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_create(&thread, NULL, exit_inside_once, &once);
  pthread_join(thread, NULL);
  pthread_once(&once, store);
  assert(cleanups == 1);

  pthread_create(&thread, NULL, store_while_cancelled, NULL);
  pthread_cancel(thread);
  stage = 1;
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED && stage == 2 && cleanups == 2);

  for (int i = 0; i < 20; i++) {
    stage = 0;
    pthread_create(&thread, NULL, store_until_cancelled, new_object());
    while (!stage)
      ;
    pthread_cancel(thread);
    pthread_join(thread, &result);
    assert(result == PTHREAD_CANCELED);
    store();
  }
}

static jmp_buf way_out;

static int trace_and_jump(void *object, const char *kind) {
  (void)object, (void)kind;
  longjmp(way_out, 1);
}

static void jump_out(void) {
  g1wb_check_start(&(struct g1wb_check_runtime){.trace = trace_and_jump});
  ref volatile owner = new_object(), value = new_object();
  owner->left = value;
  if (!setjmp(way_out))
    safepoint();
}

int main(int argc, char **argv) {
  if (argc > 1)
    return jump_out(), 0;
  int first_free = open(*argv, O_RDONLY);
  close(first_free);
  end_threads();
  assert(open(*argv, O_RDONLY) == first_free);
  return 0;
}
