/* SPDX-License-Identifier: MIT */
/* A cleanup handler parks its coroutine in the middle of a forced return, and another thread
   resumes it. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2) %execute $flag
// RUN: %cc -O2 %arg-earlyret=off %s %harness -o %t && %run %t --control
#include "../threads/threading.h"

#include <ucontext.h>

static ucontext_t carrier, coroutine;
static char stack[1 << 16];
static g1wb_thread_id first_thread;
static void *result;

static void switch_out(const int *unused) {
  (void)unused;
  swapcontext(&coroutine, &carrier);
}

G1WB_EARLYRET OPAQUE static void *script(void) {
  __attribute__((cleanup(switch_out))) const int guard = 0;
  g1wb_force_return_ref(first_thread, at(1, 0));
  return NULL;
}

static void run_script(void) {
  result = script();
}

static void *begin_script(void *stays) {
  first_thread = g1wb_thread_self();
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &carrier;
  makecontext(&coroutine, run_script, 0);
  swapcontext(&carrier, &coroutine);
  if (stays)
    park();
  return NULL;
}

static void move_root(void **slot, void *count) {
  *slot = at(2, 0);
  ++*(int *)count;
}

/* The value is a root until the function has returned, and no longer. */
static void finish_script(void) {
  int roots = 0;
  g1wb_visit_roots(move_root, &roots);
  swapcontext(&carrier, &coroutine);
  g1wb_visit_roots(move_root, &roots);
  CU_ASSERT_EQUAL(roots, 1);
  CU_ASSERT_PTR_EQUAL(result, at(2, 0));
}

TEST(the_first_thread_takes_requests_again) {
  pthread_t thread = start(begin_script, true);
  await_parked();
  finish_script();
  CU_ASSERT_EQUAL(g1wb_force_return_void(first_thread), 0);
  release();
  join(thread);
}

TEST(the_first_thread_has_ended) {
  join(start(begin_script, false));
  CU_ASSERT_EQUAL(g1wb_force_return_void(first_thread), ESRCH);
  finish_script();
}
