/* SPDX-License-Identifier: MIT */
/* g1wb_refine_wait. The wrapper tells when a thread has really gone to sleep. */
// REQUIRES: cunit
// RUN: %execute -O2 -static -Wl,--wrap=pthread_cond_wait
// RUN: %control -static -Wl,--wrap=pthread_cond_wait
#include "threading.h"

static _Thread_local bool announce_sleep;

int __real_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  if (announce_sleep)
    sem_post(&parked);
  announce_sleep = false;
  return __real_pthread_cond_wait(condition, mutex);
}

static void *wait_for_work(void *unused) {
  (void)unused;
  announce_sleep = true;
  return (void *)(intptr_t)g1wb_refine_wait();
}

static pthread_t start_sleeper(void) {
  pthread_t sleeper = start(wait_for_work, 0);
  await_parked();
  return sleeper;
}

static void expect_work_to_wake(pthread_t sleeper) {
  hand_over_cards(0, 1);
  if (!g1wb_read_counter(G1WB_BACKLOG))
    g1wb_refine_stop(); /* fail, and do not hang */
  CU_ASSERT_EQUAL(join(sleeper), 0);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 1);
}

TEST(work_wakes_a_sleeper) {
  expect_work_to_wake(start_sleeper());
}

TEST(work_that_is_already_there_ends_the_wait_at_once) {
  hand_over_cards(0, 1);
  CU_ASSERT_EQUAL_FATAL(g1wb_read_counter(G1WB_BACKLOG), 1);
  CU_ASSERT_EQUAL(g1wb_refine_wait(), 0);
}

TEST(stop_wakes_every_sleeper_and_lasts_until_resume) {
  pthread_t first = start_sleeper(), second = start_sleeper();
  g1wb_refine_stop();
  CU_ASSERT_EQUAL(join(first), ECANCELED);
  CU_ASSERT_EQUAL(join(second), ECANCELED);
  hand_over_cards(0, 1);
  CU_ASSERT_EQUAL(g1wb_refine_wait(), ECANCELED);
  CU_ASSERT_EQUAL(refine(NULL, NULL), 1);
  g1wb_refine_resume();
  expect_work_to_wake(start_sleeper());
}

TEST(a_sleeper_notices_a_stop_that_is_undone_at_once) {
  pthread_t sleeper = start_sleeper();
  g1wb_refine_stop();
  g1wb_refine_resume();
  CU_ASSERT_EQUAL(join(sleeper), ECANCELED);
  expect_work_to_wake(start_sleeper());
}

TEST(shutdown_cancels_a_sleeper_and_init_resumes) {
  pthread_t sleeper = start_sleeper();
  restart_heap(0);
  CU_ASSERT_EQUAL(join(sleeper), ECANCELED);
  g1wb_shutdown();
  g1wb_refine_resume();
  CU_ASSERT_EQUAL(g1wb_refine_wait(), ECANCELED);
  g1wb_refine_stop();
  restart_heap(0);
  expect_work_to_wake(start_sleeper());
}
