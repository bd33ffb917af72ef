/* SPDX-License-Identifier: MIT */
/* The child of a fork, whatever another thread was doing in the collector. */
// RUN: %gc-cc -O2 -static -Wl,--wrap=memset %s -o %t && %run %t
#include "checks.h"

#include <stdatomic.h>

static atomic_int stage;
static _Thread_local bool stalls_in_memset;

void *__real_memset(void *begin, int byte, size_t size);

/* Holds a thread just before it clears its new buffer. The bytes look like tiny broken headers. */
void *__wrap_memset(void *begin, int byte, size_t size) {
  if (stalls_in_memset && byte == 0 && size > 4096) {
    for (uintptr_t *place = begin; place < (uintptr_t *)((char *)begin + size); place++)
      *(volatile uintptr_t *)place = 1;
    for (stage = 1;;)
      pause();
  }
  return __real_memset(begin, byte, size);
}

static void check_child(void) {
  int status;
  if (fork() == 0) {
    g1wb_gc_collect();
    _exit(roots.list->value != 1);
  }
  CHECK(wait(&status) > 0 && status == 0);
}

/* A child that hangs does so in a loop, and this ends it. */
static void start_beside(void *(*function)(void *)) {
  CHECK(setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60}) == 0);
  start((struct g1wb_gc_config){.nursery_size = 100000});
  roots.list = new_node(1, NULL);
  collect_young();
  collect_young();
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, function, NULL) == 0);
  while (!stage)
    g1wb_gc_safepoint();
}

static void *stall_in_clearing(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  stalls_in_memset = true;
  while (g1wb_gc_alloc_bytes(8)) {
  }
  return unused;
}

SCENARIO(another_thread_was_clearing_its_buffer, PASSES) {
  start_beside(stall_in_clearing);
  check_child();
}

static void note_finalizer(void *object) {
  (void)object;
  stage = 1;
}

static void *finalize_for_ever(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  for (;;) {
    void *object = g1wb_gc_alloc_bytes(8);
    for (int i = 0; i < 30000; i++)
      CHECK(g1wb_gc_finalize(object, note_finalizer) == 0);
    g1wb_gc_collect();
  }
  return unused;
}

static void *fork_often(void *unused) {
  for (int i = 0, status; i < 100; i++) {
    for (stage = 0; !stage;) {
    }
    if (fork() == 0)
      _exit(EXIT_SUCCESS);
    CHECK(wait(&status) > 0 && status == 0);
  }
  return unused;
}

SCENARIO(another_thread_was_running_finalizers, PASSES) {
  start_beside(finalize_for_ever);
  g1wb_gc_blocking(fork_often, NULL);
  check_child();
}
