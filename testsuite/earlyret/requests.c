/* SPDX-License-Identifier: MIT */
/* Requests between threads, with no heap. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 -fexceptions") %execute $flag
#include "harness.h"

#include <sched.h>
#include <stdatomic.h>

struct worker {
  pthread_t thread;
  _Atomic uintptr_t id;
  _Atomic bool stop;
  int result;
};

G1WB_EARLYRET static int spin(struct worker *worker) {
  while (!worker->stop)
    ;
  return -1;
}

static void *work(void *data) {
  struct worker *worker = data;
  worker->id = (uintptr_t)g1wb_thread_self();
  worker->result = spin(worker);
  return NULL;
}

static g1wb_thread_id start(struct worker *worker) {
  pthread_create(&worker->thread, NULL, work, worker);
  while (!worker->id)
    sched_yield();
  return worker->id;
}

TEST(only_the_target_returns) {
  g1wb_shutdown();
  struct worker target = {0}, bystander = {0};
  g1wb_thread_id id = start(&target);
  start(&bystander);
  CU_ASSERT_EQUAL(g1wb_force_return_int(id, 7), 0);
  pthread_join(target.thread, NULL);
  bystander.stop = true;
  pthread_join(bystander.thread, NULL);
  CU_ASSERT(target.result == 7 && bystander.result == -1);

  CU_ASSERT_EQUAL(g1wb_force_return_int(id, 7), ESRCH);
  CU_ASSERT_EQUAL(g1wb_earlyret_cancel(id), ESRCH);
  CU_ASSERT_EQUAL(g1wb_force_return_void(0), ESRCH);
  CU_ASSERT_EQUAL(g1wb_earlyret_status(id), G1WB_EARLYRET_NONE);
}

G1WB_EARLYRET static int one_check(void) {
  sched_yield();
  return -1;
}

static void *check_with_no_state(void *result) {
  *(int *)result = one_check();
  return NULL;
}

TEST(a_request_stands_until_it_is_taken_or_cancelled) {
  g1wb_thread_id self = g1wb_thread_self();
  CU_ASSERT_EQUAL(g1wb_earlyret_status(self), G1WB_EARLYRET_NONE);
  CU_ASSERT_EQUAL(g1wb_earlyret_cancel(self), ENOENT);
  CU_ASSERT_EQUAL(g1wb_force_return_int(self, 1), 0);
  CU_ASSERT_EQUAL(g1wb_force_return_int(self, 2), EBUSY);

  pthread_t other;
  int result = 0;
  pthread_create(&other, NULL, check_with_no_state, &result);
  pthread_join(other, NULL);
  CU_ASSERT_EQUAL(result, -1);
  CU_ASSERT_EQUAL(g1wb_earlyret_status(self), G1WB_EARLYRET_PENDING);
  CU_ASSERT_EQUAL(one_check(), 1);

  CU_ASSERT_EQUAL(g1wb_force_return_int(self, 3), 0);
  CU_ASSERT_EQUAL(g1wb_earlyret_cancel(self), 0);
  CU_ASSERT_EQUAL(g1wb_earlyret_status(self), G1WB_EARLYRET_CANCELLED);
  CU_ASSERT_EQUAL(one_check(), -1);
}

TEST(a_request_races_with_the_exit) {
  g1wb_thread_id previous = 0;
  for (int round = 0; round < 200; round++) {
    struct worker worker = {0};
    g1wb_thread_id id = start(&worker);
    CU_ASSERT(id > previous);
    CU_ASSERT_EQUAL(g1wb_earlyret_status(id), G1WB_EARLYRET_NONE);
    worker.stop = true;
    int error = g1wb_force_return_int(id, round);
    pthread_join(worker.thread, NULL);
    CU_ASSERT(error == 0 || error == ESRCH);
    CU_ASSERT(worker.result == -1 || (worker.result == round && !error));
    previous = id;
  }
}
