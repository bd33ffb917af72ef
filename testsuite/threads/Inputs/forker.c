/* SPDX-License-Identifier: MIT */
/* Forks while other threads begin, log a card, and end. Fails if none was logged. */
#include <g1wb.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *G1WB_REF ref;

static char *heap;
static atomic_size_t rounds, cards;

static void *store(void *value) {
  *(ref *)heap = value;
  return NULL;
}

static void *churn(void *unused) {
  for (pthread_t thread; pthread_create(&thread, NULL, store, heap + g1wb_region_size()) == 0;
       rounds++) {
    pthread_join(thread, NULL);
    cards += g1wb_drain(NULL, NULL);
  }
  return unused;
}

int main(void) {
  size_t size = 2 * g1wb_region_size();
  heap = aligned_alloc(size, size);
  pthread_t thread;
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size}) ||
      pthread_create(&thread, NULL, churn, NULL))
    abort();
  for (int forks = 0; forks < 1000 || rounds < 1000; forks++) {
    alarm(60);
    pid_t child = fork();
    if (!child)
      _exit(0);
    waitpid(child, NULL, 0);
  }
  _exit(!cards);
}
