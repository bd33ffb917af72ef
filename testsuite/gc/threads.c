/* SPDX-License-Identifier: MIT */
/* Safepoints, blocking calls, the end of a thread, and fork. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
#include "checks.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_int stage;
static int pipe_ends[2];

static void *wait_for_stage(void *wanted) {
  while (stage < (intptr_t)wanted)
    sched_yield();
  return NULL;
}

static void *join(void *thread) {
  void *result;
  CHECK(pthread_join(*(pthread_t *)thread, &result) == 0);
  return result;
}

static pthread_t start_with_thread(void *(*function)(void *)) {
  start((struct g1wb_gc_config){0});
  pthread_t thread;
  CHECK(pipe(pipe_ends) == 0 && pthread_create(&thread, NULL, function, NULL) == 0);
  g1wb_gc_blocking(wait_for_stage, (void *)1);
  return thread;
}

static void collect_both_ways(void) {
  collect_young();
  g1wb_gc_collect();
}

static void *spin(void *unused) {
  CHECK(g1wb_gc_attach() == 0 && g1wb_gc_attach() == 0);
  ref node = new_node(1, new_node(2, NULL));
  for (stage = 1; stage == 1;)
    g1wb_gc_safepoint();
  CHECK(node->value == 1 && node->next->value == 2);
  return unused;
}

SCENARIO(a_loop_stops_at_its_safepoint_and_keeps_its_locals, PASSES) {
  pthread_t thread = start_with_thread(spin);
  collect_both_ways();
  stage = 2;
  g1wb_gc_blocking(join, &thread);
  collect_both_ways(); /* it does not wait for the thread that has ended */
}

static void *read_into(void *bytes) {
  stage = 1;
  CHECK(read(pipe_ends[0], bytes, 6) == 6);
  errno = EDOM;
  return bytes;
}

static void *read_from_pipe(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  const char *text = g1wb_gc_blocking(read_into, g1wb_gc_alloc_bytes(200000));
  CHECK(errno == EDOM && strcmp(text, "hello") == 0);
  return unused;
}

SCENARIO(a_blocking_call_keeps_its_argument, PASSES) {
  pthread_t thread = start_with_thread(read_from_pipe);
  collect_both_ways();
  CHECK(counter(G1WB_GC_USED_BYTES) >= 200000 && write(pipe_ends[1], "hello", 6) == 6);
  g1wb_gc_blocking(join, &thread);
}

static void allocate_in_cleanup(void *unused) {
  (void)unused;
  stage = (int)new_node(2, NULL)->value;
}

static void *wait_to_be_cancelled(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  char bytes[6];
  pthread_cleanup_push(allocate_in_cleanup, NULL);
  g1wb_gc_blocking(read_into, bytes);
  pthread_cleanup_pop(false);
  return unused;
}

SCENARIO(a_blocked_thread_may_be_cancelled, PASSES) {
  pthread_t thread = start_with_thread(wait_to_be_cancelled);
  pthread_cancel(thread);
  CHECK(g1wb_gc_blocking(join, &thread) == PTHREAD_CANCELED && stage == 2);
  collect_both_ways();
}

static void *allocate_some(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  stage = 1;
  for (int i = 0; i < 200; i++)
    new_node(i, NULL);
  stage = 2;
  return unused;
}

SCENARIO(endless_collections_starve_nobody, PASSES) {
  pthread_t thread = start_with_thread(allocate_some);
  while (stage < 2)
    g1wb_gc_collect();
  g1wb_gc_blocking(join, &thread);
}

/* As if it had been between a store and its barrier. */
static void *store_with_no_barrier(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  roots.array = g1wb_gc_alloc_slots(1 << 20);
  G1WB_RAW_STORE(roots.array[5], new_node(5, NULL));
  for (stage = 1; stage == 1;)
    sched_yield();
  return unused;
}

SCENARIO(the_child_of_a_fork_collects_without_the_other_threads, PASSES) {
  start_with_thread(store_with_no_barrier);
  int status;
  if (fork() == 0) {
    collect_young();
    _exit(roots.array[5]->value != 5);
  }
  CHECK(wait(&status) > 0 && status == 0);
}
